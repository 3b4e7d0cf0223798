package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"duegate/internal/app"
	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/github"
	"duegate/internal/links"
)

const envClientID, envClientSecret = "DUEGATE_CLIENT_ID", "DUEGATE_CLIENT_SECRET"

// storeConsole checks the App's client credentials with GitHub, and stores them beside whatever the destination has.
func (c *command) storeConsole(ctx context.Context, p *cli.Process) error {
	settings, err := c.consoleSettings(p)
	if err != nil {
		return cli.Usage(err)
	}
	console, client := links.Console(settings.PublicURL), github.OAuthApp{ClientID: settings.Secrets.ClientID, ClientSecret: settings.Secrets.ClientSecret}
	if err := github.CheckSignIn(ctx, github.SiteURL(settings.GitHubAPIURL), client, console.Callback()); err != nil && !errors.Is(err, github.ErrCallback) {
		return fmt.Errorf("nothing was stored: %w", err)
	}
	values := map[string]string{envClientID: client.ClientID, envClientSecret: client.ClientSecret}
	var stored fmt.Stringer = EnvFile(c.EnvFile)
	if c.EnvFile != "" {
		values["DUEGATE_PUBLIC_URL"] = settings.PublicURL
		err = EnvFile(c.EnvFile).set(values)
	} else {
		secret := Secret{ARN: settings.SecretARN}
		if secret.Vault, err = app.OpenSecret(ctx, secret.ARN); err == nil {
			err = secret.setConsole(ctx, values, c.Force)
		}
		stored = secret
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(p.Stdout, "Stored the console's credentials in %s.\nIn the App's settings on GitHub, add the callback URL\n  %s\n"+
		"and tick Enable Device Flow. Then name the operators, and open %s\n", stored, console.Callback(), console.To(""))
	return nil
}

// consoleSettings takes no DUEGATE_SECRET_ARN from the shell, where it names the App's secret.
func (c *command) consoleSettings(p *cli.Process) (config.Settings, error) {
	service, err := p.ServiceURL(cmp.Or(c.URL, p.Getenv("DUEGATE_PUBLIC_URL")))
	secret := []byte(p.Getenv(envClientSecret))
	if err == nil && c.ClientSecretFile != "" {
		secret, err = p.ReadTextFile(c.ClientSecretFile)
		err = cli.FlagError("--client-secret-file", err)
	}
	if err != nil {
		return config.Settings{}, err
	}
	given := map[string]string{
		"DUEGATE_GITHUB_API_URL": cmp.Or(c.GitHubAPIURL, p.Getenv("DUEGATE_GITHUB_API_URL")), "DUEGATE_SECRET_ARN": c.SecretARN,
		"DUEGATE_PUBLIC_URL": service, envClientID: cmp.Or(c.ClientID, p.Getenv(envClientID)), envClientSecret: string(secret),
	}
	settings, err := config.Load(func(name string) string { return given[name] }, config.Operator)
	switch {
	case err != nil:
	case service == "":
		err = errors.New("--url: give the address at which people reach the service")
	case settings.Secrets.ClientID == "" || settings.Secrets.ClientSecret == "":
		err = errors.New("give --client-id and --client-secret-file: the App's settings on GitHub show the one, and generate the other")
	case c.EnvFile+settings.SecretARN == "":
		err = errors.New("say where they go: --env-file, or --secret-arn with Terraform's console_secret_arn")
	}
	return settings, err
}

func (s Secret) setConsole(ctx context.Context, values map[string]string, force bool) error {
	stored, foreign, err := s.read(ctx)
	switch {
	case err != nil:
		return err
	case foreign:
		return fmt.Errorf("%s is not a JSON object, so it is probably another program's", s)
	case stored[envAppKey] != nil && !force:
		return fmt.Errorf("%s has the App's key, which the console's function cannot read: give Terraform's console_secret_arn, or for serve --force", s)
	}
	object := map[string]any{}
	for name, value := range stored {
		object[name] = value
	}
	for name, value := range values {
		object[name] = value
	}
	value, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return s.Vault.Write(ctx, value)
}

// set replaces some variables, and leaves every other line.
func (f EnvFile) set(values map[string]string) error {
	path, statements, err := f.read()
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, s := range statements {
		if _, replaced := values[s.name]; !replaced {
			text.WriteString(s.text + "\n")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(&text, "export %s=%s\n", name, shellWord(values[name]))
	}
	return cli.FlagError("cannot write "+string(f), replaceFile(path, []byte(text.String())))
}

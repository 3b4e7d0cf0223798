package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"unicode/utf8"

	"duegate/internal/app"
	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/github"
)

var accountLogin = regexp.MustCompile(`^\w[\w-]*$`)

// Commands is this package's part of the command line.
type Commands struct {
	Setup command `cmd:"" help:"Create the GitHub App, or adopt one, and store its credentials."`
}

type command struct {
	URL          string `placeholder:"URL" help:"The service's address (default: DUEGATE_URL)."`
	SecretARN    string `name:"secret-arn" xor:"destination" placeholder:"ARN" help:"Store the credentials in this Secrets Manager secret (default: DUEGATE_SECRET_ARN)."`
	EnvFile      string `xor:"destination" placeholder:"FILE" help:"Store them in this private file instead, for serve."`
	Force        bool   `help:"Replace credentials that are already there."`
	Issues       bool   `help:"The App may also write issues, for notices."`
	Starts       bool   `help:"The App may also write to Actions, to start workflows."`
	GitHubAPIURL string `name:"github-api-url" placeholder:"URL" help:"For Enterprise Server: https://HOST/api/v3 (default: DUEGATE_GITHUB_API_URL)."`

	Org       string `group:"To create an App" xor:"source" placeholder:"ORG" help:"The organisation that will own it."`
	Personal  bool   `group:"To create an App" xor:"source" help:"Your personal account will own it."`
	Name      string `group:"To create an App" placeholder:"NAME" help:"Its name (default: duegate-ORG)."`
	Public    bool   `group:"To create an App" help:"Let other accounts install it, to serve several organisations."`
	Listen    string `group:"To create an App" default:"127.0.0.1:0" placeholder:"ADDR" help:"The loopback address of setup's page. Fix the port to forward it over SSH."`
	NoBrowser bool   `group:"To create an App" help:"Only print the page's address."`

	AppID             string `group:"To adopt an App" name:"app-id" xor:"source" placeholder:"ID" help:"Its App ID."`
	KeyFile           string `group:"To adopt an App" placeholder:"FILE" help:"Its private key; - is standard input (default: DUEGATE_APP_PRIVATE_KEY)."`
	WebhookSecretFile string `group:"To adopt an App" placeholder:"FILE" help:"Its webhook secret; - is standard input (default: DUEGATE_WEBHOOK_SECRET)."`
	Resume            string `group:"To adopt an App" xor:"source" placeholder:"FILE" help:"The rescue file of a setup that could not store its key."`

	Console          bool   `group:"To turn on the console" xor:"source" help:"Store what people sign in with. On AWS, --secret-arn is the console's own secret."`
	ClientID         string `group:"To turn on the console" name:"client-id" placeholder:"ID" help:"The App's Client ID (default: DUEGATE_CLIENT_ID)."`
	ClientSecretFile string `group:"To turn on the console" placeholder:"FILE" help:"A client secret of the App; - is standard input (default: DUEGATE_CLIENT_SECRET)."`
}

func (c *command) Run(ctx context.Context, p *cli.Process) error {
	if c.Console {
		return c.storeConsole(ctx, p)
	}
	if c.ClientID+c.ClientSecretFile != "" {
		return cli.Usage(errors.New("--client-id and --client-secret-file are for --console"))
	}
	s, err := c.parse(ctx, p)
	if err != nil {
		return cli.Usage(err)
	}
	var result Result
	verb := "Created"
	if c.adopts() {
		credentials, unread := c.credentials(p)
		if unread != nil {
			return cli.Usage(unread)
		}
		verb = "Adopted"
		result, err = s.Adopt(ctx, credentials)
	} else {
		result, err = s.Create(ctx, c.registration(p))
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(p.Stderr, "Warning:", warning)
	}
	if unsaved, ok := errors.AsType[*UnsavedError](err); ok && unsaved.Path == "" {
		fmt.Fprintf(p.Stderr, "%s\n", unsaved.Contents)
	}
	if err != nil {
		return err
	}
	c.sayWhatIsNext(p.Stdout, verb, s, result)
	return nil
}

func (c *command) adopts() bool { return c.AppID != "" || c.Resume != "" }

func (c *command) parse(ctx context.Context, p *cli.Process) (Setup, error) {
	s := Setup{Force: c.Force, Now: p.Now}
	if c.Issues {
		s.Extras = append(s.Extras, github.WriteIssues)
	}
	if c.Starts {
		s.Extras = append(s.Extras, github.WriteActions)
	}
	if err := c.checkFlags(); err != nil {
		return s, err
	}
	// Only these two: a stale credential in the shell must not stop its own replacement.
	given := map[string]string{"DUEGATE_GITHUB_API_URL": cmp.Or(c.GitHubAPIURL, p.Getenv("DUEGATE_GITHUB_API_URL"))}
	if c.EnvFile == "" {
		given["DUEGATE_SECRET_ARN"] = cmp.Or(c.SecretARN, p.Getenv("DUEGATE_SECRET_ARN"))
	}
	settings, err := config.Load(func(name string) string { return given[name] }, config.Operator)
	if err != nil {
		return s, errors.New(strings.NewReplacer("DUEGATE_GITHUB_API_URL", "--github-api-url", "DUEGATE_SECRET_ARN", "--secret-arn").Replace(err.Error()))
	}
	s.APIURL = settings.GitHubAPIURL
	service, err := p.ServiceURL(c.URL)
	switch {
	case err != nil:
		return s, err
	case service == "" && !c.adopts():
		return s, errors.New("--url: give the service's address, to which the App will deliver")
	case onLoopback(service) && !onLoopback(s.APIURL) && !c.adopts():
		return s, errors.New("--url: GitHub cannot deliver to a loopback address: give the one at which it reaches the service")
	case service != "":
		s.WebhookURL = service + cli.WebhookPath
	}
	switch {
	case c.EnvFile != "":
		s.Destination = EnvFile(c.EnvFile)
	case settings.SecretARN != "":
		vault, err := app.OpenSecret(ctx, settings.SecretARN)
		s.Destination = Secret{ARN: settings.SecretARN, Vault: vault}
		return s, cli.FlagError("--secret-arn", err)
	default:
		return s, errors.New("say where the App's credentials go: --secret-arn or --env-file")
	}
	return s, nil
}

func (c *command) checkFlags() error {
	switch {
	case c.AppID == "" && c.KeyFile+c.WebhookSecretFile != "":
		return errors.New("--key-file and --webhook-secret-file adopt an App, and need its --app-id")
	case c.KeyFile == "-" && c.WebhookSecretFile == "-":
		return errors.New("--key-file and --webhook-secret-file cannot both be standard input")
	case c.EnvFile == "-":
		return errors.New("--env-file: give a file; setup does not print the key")
	case c.adopts() && (c.Name != "" || c.Public):
		return errors.New("--name and --public are for a new App: adopting one changes nothing on GitHub")
	case c.adopts():
		return nil
	case c.Org == "" && !c.Personal:
		// No default is safe: an organisation cannot install a person's private App.
		return errors.New("say who will own the App, with --org or --personal; or adopt one with --app-id")
	case c.Org != "" && !accountLogin.MatchString(c.Org):
		return fmt.Errorf("--org: %q is not an organisation's login, as it is in the address of its page", c.Org)
	case utf8.RuneCountInString(c.Name) > LongestName:
		return fmt.Errorf("--name: GitHub allows at most %d characters", LongestName)
	case !onLoopback("http://" + c.Listen):
		return fmt.Errorf("--listen: %q is not a loopback address, such as 127.0.0.1:8765", c.Listen)
	}
	return nil
}

func onLoopback(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (strings.EqualFold(parsed.Hostname(), "localhost") || net.ParseIP(parsed.Hostname()).IsLoopback())
}

func (c *command) credentials(p *cli.Process) (Credentials, error) {
	if c.Resume != "" {
		text, err := p.ReadTextFile(c.Resume)
		if err != nil {
			return Credentials{}, cli.FlagError("--resume", err)
		}
		credentials, err := ParseRescue(text)
		return credentials, cli.FlagError("--resume", err)
	}
	key, keyErr := secretInput(p, "--key-file", c.KeyFile, "DUEGATE_APP_PRIVATE_KEY")
	secret, secretErr := secretInput(p, "--webhook-secret-file", c.WebhookSecretFile, "DUEGATE_WEBHOOK_SECRET")
	return Credentials{AppID: c.AppID, PrivateKey: key, WebhookSecret: secret}, errors.Join(keyErr, secretErr)
}

// secretInput takes a file or a variable. A flag's value would stay in the shell's history.
func secretInput(p *cli.Process, flag, path, variable string) (string, error) {
	if path == "" {
		if value := p.Getenv(variable); strings.TrimSpace(value) != "" {
			return value, nil
		}
		return "", fmt.Errorf("%s or %s is needed to adopt an App", flag, variable)
	}
	text, err := p.ReadTextFile(path)
	// The path is left out, since it may be the secret itself, given by mistake.
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		err = failure.Err
	} else if err == nil && strings.TrimSpace(string(text)) == "" {
		err = errors.New("the file is empty")
	}
	return string(text), cli.FlagError(flag, err)
}

func (c *command) registration(p *cli.Process) Registration {
	// The working folder comes late, since it is often a git checkout.
	rescueDirs := []string{".", os.TempDir()}
	if home := cmp.Or(p.Getenv("HOME"), p.Getenv("USERPROFILE")); home != "" {
		rescueDirs = append([]string{home}, rescueDirs...)
	}
	return Registration{
		Org: c.Org, Name: c.Name, Public: c.Public, Listen: c.Listen, RescueDirs: rescueDirs,
		Say: func(news string) { fmt.Fprintln(p.Stderr, news) },
		Visit: func(address string) {
			fmt.Fprintf(p.Stdout, "Open this page in a browser that is signed in to GitHub. Setup waits for an hour.\n\n  %s\n\n", address)
			if p.StdoutIsTerminal && !c.NoBrowser {
				go openBrowser(address)
			}
		},
	}
}

// openBrowser may fail unnoticed: the address has been printed.
func openBrowser(address string) {
	switch runtime.GOOS {
	case "darwin":
		_ = exec.Command("open", address).Run()
	case "windows":
		_ = exec.Command("rundll32", "url.dll,FileProtocolHandler", address).Run()
	default:
		_ = exec.Command("xdg-open", address).Run()
	}
}

func (c *command) sayWhatIsNext(w io.Writer, verb string, s Setup, result Result) {
	app := result.App
	fmt.Fprintf(w, "%s the App %s (App ID %d), owned by %s (owner id %d).\n", verb, app.Name, app.ID, app.Owner.Login, app.Owner.ID)
	fmt.Fprintf(w, "Its id, key and webhook secret are in %s.\n\n", s.Destination)
	if c.Resume != "" && c.Resume != "-" {
		fmt.Fprintf(w, "Delete the rescue file: %s\n", c.Resume)
	}
	fmt.Fprintf(w, "Install the App: %s\n", app.InstallURL())
	doctor := "duegate doctor --url " + cmp.Or(strings.TrimSuffix(s.WebhookURL, cli.WebhookPath), "URL")
	if c.Starts {
		doctor += " --starts"
		fmt.Fprintln(w, "Turn starts on: DUEGATE_STARTS=true for serve, or starts = true in Terraform.")
	}
	if file, ok := s.Destination.(EnvFile); ok {
		fmt.Fprintf(w, "Start the service: %s && duegate serve\nCheck it all: %[1]s && %s\n", file.Command(), doctor)
		return
	}
	if c.GitHubAPIURL != "" {
		doctor += " --github-api-url " + s.APIURL
	}
	fmt.Fprintf(w, "Check it all: %s %s --table TABLE\n", doctor, s.Destination.Flag())
}

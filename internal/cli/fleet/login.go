package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/oauth2"

	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/console"
	"duegate/internal/github"
)

type loginCommand struct {
	URL string `arg:"" optional:"" help:"The service's address (default: DUEGATE_REMOTE)."`
}

func serviceOf(p *cli.Process, given string) (string, error) {
	if given = cmp.Or(strings.TrimSpace(given), strings.TrimSpace(p.Getenv(envRemote))); given == "" {
		return "", cli.Usage(errors.New("give the service's URL, or set " + envRemote))
	}
	url, err := config.ParsePublicURL(given)
	if err != nil {
		return "", cli.Usage(cli.FlagError("URL", err))
	}
	return url, nil
}

func (c *loginCommand) Run(ctx context.Context, p *cli.Process) error {
	url, err := serviceOf(p, c.URL)
	if err != nil {
		return err
	}
	service := &remote{url: url}
	app, err := service.app(ctx)
	if err != nil {
		return err
	}
	if service.token, err = deviceFlow(ctx, p, app); err != nil {
		return err
	}
	var user console.User
	if err := service.call(ctx, http.MethodGet, "user", nil, &user); err != nil {
		return err
	}
	logins, _ := readLogins(p) // A file that cannot be read is replaced.
	logins[url] = service.token
	if err := writeLogins(p, logins); err != nil {
		return err
	}
	standing := "an operator"
	if !user.Operator {
		standing = fmt.Sprintf("who can read %s and write to %d", cli.Count(user.Reads, "repository", "repositories"), user.Writes)
	}
	fmt.Fprintf(p.Stdout, "Signed in as %s, %s. To use it:\n  export %s=%s\n", cli.Plain(user.Login), standing, envRemote, url)
	return nil
}

// deviceFlow talks only to GitHub, and needs no secret.
func deviceFlow(ctx context.Context, p *cli.Process, app console.App) (string, error) {
	api, err := config.ParseURL(app.GitHubAPIURL)
	if err != nil {
		return "", cli.FlagError("the service's GitHub", err)
	}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, github.SignInClient)
	flow := oauth2.Config{ClientID: app.ClientID, Endpoint: github.SignInEndpoint(github.SiteURL(api))}
	code, err := flow.DeviceAuth(ctx)
	refused, _ := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case err == nil && code.DeviceCode == "", refused != nil && refused.Response.StatusCode == http.StatusBadRequest:
		return "", errors.New("GitHub refused to begin: an owner of the App must tick “Enable Device Flow” in its settings")
	case err != nil:
		return "", fmt.Errorf("cannot begin to sign in: %w", github.SignInError(err))
	}
	fmt.Fprintf(p.Stderr, "Open %s and enter the code %s. Go on only if GitHub names your duegate App.\n", cli.Plain(code.VerificationURI), cli.Plain(code.UserCode))
	token, err := flow.DeviceAccessToken(ctx, code)
	if err != nil {
		return "", fmt.Errorf("the sign-in was refused, or its code expired: %w", github.SignInError(err))
	}
	return token.AccessToken, nil
}

type logoutCommand struct {
	URL string `arg:"" optional:"" help:"The service's address (default: DUEGATE_REMOTE, or else every service)."`
}

func (c *logoutCommand) Run(ctx context.Context, p *cli.Process) (err error) {
	only := ""
	if strings.TrimSpace(c.URL+p.Getenv(envRemote)) != "" {
		if only, err = serviceOf(p, c.URL); err != nil {
			return err
		}
	}
	logins, err := readLogins(p)
	if err != nil {
		return err
	}
	before := len(logins)
	for url, token := range logins {
		if only != "" && url != only {
			continue
		}
		if err := (&remote{url, token}).call(ctx, http.MethodDelete, "user", nil, &struct{}{}); err != nil {
			fmt.Fprintf(p.Stderr, "duegate: warning: the token could not be revoked, so it lasts until it expires: %v\n", err)
		}
		delete(logins, url)
		fmt.Fprintf(p.Stdout, "Signed out of %s.\n", url)
	}
	if len(logins) == before {
		fmt.Fprintln(p.Stdout, "You were not signed in.")
		return nil
	}
	return writeLogins(p, logins)
}

// loginsPath is the file of tokens, by the service's URL. A token goes only to the service that it was made for.
func loginsPath(p *cli.Process) (string, error) {
	dir := cmp.Or(p.Getenv("XDG_CONFIG_HOME"), p.Getenv("AppData"))
	if home := p.Getenv("HOME"); dir == "" && home != "" {
		dir = filepath.Join(home, ".config")
	}
	if dir == "" {
		return "", errors.New("there is nowhere to keep a sign-in: set HOME, or " + envUserToken)
	}
	return filepath.Join(dir, "duegate", "logins.json"), nil
}

// readLogins returns a map, even with an error.
func readLogins(p *cli.Process) (map[string]string, error) {
	logins := map[string]string{}
	path, err := loginsPath(p)
	if err != nil {
		return logins, err
	}
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return logins, nil
	}
	if err == nil && (json.Unmarshal(stored, &logins) != nil || logins == nil) {
		return map[string]string{}, fmt.Errorf("%s is damaged: `duegate login` replaces it", path)
	}
	return logins, err
}

// writeLogins replaces the file in one step, with one that only its owner can read.
func writeLogins(p *cli.Process, logins map[string]string) error {
	path, err := loginsPath(p)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".logins-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(json.NewEncoder(draft).Encode(logins), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

package doctor

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"duegate/internal/app"
	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/github"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

// Commands is this package's part of the command line.
type Commands struct {
	Doctor command `cmd:"" help:"Find what is misconfigured: exit 1 if anything is a fault."`
}

type command struct {
	URL              string  `placeholder:"URL" help:"The service's address (default: DUEGATE_URL)."`
	SecretARN        string  `name:"secret-arn" placeholder:"ARN" help:"The service's secret (default: DUEGATE_SECRET_ARN, else the credentials in the environment)."`
	ConsoleSecretARN string  `name:"console-secret-arn" placeholder:"ARN" help:"Terraform's console_secret_arn output, to check what people sign in with."`
	Table            string  `placeholder:"NAME" help:"The service's table (default: DUEGATE_TABLE, else the file DUEGATE_DB)."`
	GitHubAPIURL     string  `name:"github-api-url" placeholder:"URL" help:"For Enterprise Server: https://HOST/api/v3 (default: DUEGATE_GITHUB_API_URL)."`
	Starts           bool    `help:"The service starts workflows, so the App needs Actions: write (default: DUEGATE_STARTS)."`
	AlarmTopic       string  `placeholder:"ARN" help:"Terraform's alarm_topic_arn output, to show that somebody hears the alarms."`
	Expected         *string `placeholder:"FILE" help:"The JSON of the rollout's expected_gates output, to list those that have never asked; - is standard input."`
	JSON             bool    `name:"json" help:"Print JSON."`

	Repo     string `group:"To check a gate's names" and:"wiring" placeholder:"OWNER/NAME" help:"The repository. With no deployment, only this is checked, with GH_TOKEN or GITHUB_TOKEN."`
	Workflow string `group:"To check a gate's names" and:"wiring" placeholder:"FILE" help:"The workflow that has the cron."`
	Job      string `group:"To check a gate's names" placeholder:"NAME" help:"The gate's job (default: what the workflow has asked about, or what its file says)."`
	Step     string `group:"To check a gate's names" placeholder:"NAME" help:"The gate's step."`
}

func (c *command) Run(ctx context.Context, p *cli.Process) error {
	d, err := c.parse(p)
	if err != nil {
		return cli.Usage(err)
	}
	d.ConsoleSecretARN = strings.TrimSpace(c.ConsoleSecretARN)
	report := d.Examine(ctx)
	if ctx.Err() != nil {
		return errors.New("doctor was interrupted") // Its findings would blame the deployment for that.
	}
	if !c.JSON {
		report.WriteText(p.Stdout)
	} else if err := cli.WriteJSON(p.Stdout, report); err != nil {
		return err
	}
	if report.Faults > 0 {
		return cli.ExitCode(cli.ExitFailure)
	}
	return nil
}

func (c *command) parse(p *cli.Process) (d Doctor, err error) {
	d = Doctor{
		Getenv: c.environment(p), AlarmTopic: strings.TrimSpace(c.AlarmTopic), Now: p.Now, Sleep: p.Sleep,
		ReadSecret: func(ctx context.Context, arn string) ([]byte, error) {
			secret, err := app.OpenSecret(ctx, arn)
			if err != nil {
				return nil, err
			}
			return secret.Read(ctx)
		},
		OpenStore: func(ctx context.Context, settings config.Settings) (store.Store, error) {
			db, err := app.OpenStore(ctx, settings, func(path string) (store.Store, error) { return sqlite.OpenExisting(path) })
			if settings.Table == "" && p.Getenv("DUEGATE_DB") == "" && errors.Is(err, fs.ErrNotExist) {
				return nil, ErrNoStore
			}
			return db, err
		},
	}
	if d.ServiceURL, err = p.ServiceURL(c.URL); err != nil {
		return d, err
	}
	if c.Expected != nil {
		text, err := p.ReadTextFile(*c.Expected)
		if err == nil {
			d.Expected, err = ParseExpected(text)
		}
		if err != nil {
			return d, cli.FlagError("--expected", err)
		}
	}
	if d.Wiring, err = c.wiring(); d.Wiring != nil && d.Expected == nil && !describesDeployment(d.Getenv) {
		d.AsUser = func() (*github.Client, error) { return userClient(*p, d.Getenv("DUEGATE_GITHUB_API_URL")) }
	}
	return d, err
}

func describesDeployment(getenv func(string) string) bool {
	return slices.ContainsFunc([]string{
		"DUEGATE_SECRET_ARN", "DUEGATE_TABLE", "DUEGATE_DB", "DUEGATE_OWNER_IDS",
		"DUEGATE_APP_ID", "DUEGATE_APP_PRIVATE_KEY", "DUEGATE_GITHUB_TOKEN", "DUEGATE_WEBHOOK_SECRET",
	}, func(name string) bool { return strings.TrimSpace(getenv(name)) != "" })
}

// userClient lets doctor's own way to name a GitHub come before GITHUB_API_URL.
func userClient(p cli.Process, apiURL string) (*github.Client, error) {
	if !p.HasGitHubToken() {
		return nil, ErrNoToken
	}
	if strings.TrimSpace(apiURL) == "" {
		return p.GitHub()
	}
	if _, err := config.ParseURL(strings.TrimSpace(apiURL)); err != nil {
		return nil, cli.FlagError("--github-api-url", err)
	}
	getenv := p.Getenv
	p.Getenv = func(name string) string {
		if name == "GITHUB_API_URL" {
			return apiURL
		}
		return getenv(name)
	}
	return p.GitHub()
}

// environment lays the flags over the variables.
func (c *command) environment(p *cli.Process) func(string) string {
	flags := map[string]string{"DUEGATE_SECRET_ARN": c.SecretARN, "DUEGATE_TABLE": c.Table, "DUEGATE_GITHUB_API_URL": c.GitHubAPIURL}
	if c.Starts {
		flags["DUEGATE_STARTS"] = "true"
	}
	return func(name string) string {
		if flags[name] != "" {
			return flags[name]
		}
		switch name {
		case "DUEGATE_APP_ID", "DUEGATE_APP_PRIVATE_KEY", "DUEGATE_GITHUB_TOKEN", "DUEGATE_WEBHOOK_SECRET":
			// The Lambdas do not have this shell's credentials, which would hide what their secret lacks.
			if c.SecretARN != "" {
				return ""
			}
		}
		return p.Getenv(name)
	}
}

func (c *command) wiring() (*Wiring, error) {
	if c.Repo+c.Workflow == "" {
		if c.Job+c.Step != "" {
			return nil, errors.New("--job and --step need --repo and --workflow")
		}
		return nil, nil
	}
	repository, repoErr := request.ParseRepository(c.Repo)
	file, fileErr := request.ParseWorkflowFile(c.Workflow)
	gate, gateErr := parseGate(c.Job, c.Step)
	return &Wiring{Repository: repository, Workflow: file, Gate: gate},
		errors.Join(cli.FlagError("--repo", repoErr), cli.FlagError("--workflow", fileErr), cli.AsFlag(gateErr))
}

package main

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"duegate/internal/app"
	"duegate/internal/cli/doctor"
	"duegate/internal/config"
	"duegate/internal/request"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

type doctorCommand struct {
	URL          string  `placeholder:"URL" help:"The service's address (default: DUEGATE_URL)."`
	SecretARN    string  `name:"secret-arn" placeholder:"ARN" help:"The service's secret (default: DUEGATE_SECRET_ARN, else the credentials in the environment)."`
	Table        string  `placeholder:"NAME" help:"The service's table (default: DUEGATE_TABLE, else the file DUEGATE_DB)."`
	GitHubAPIURL string  `name:"github-api-url" placeholder:"URL" help:"For Enterprise Server: https://HOST/api/v3 (default: DUEGATE_GITHUB_API_URL)."`
	Expected     *string `placeholder:"FILE" help:"The JSON of the rollout's expected_gates output, to list those that have never asked; - is standard input."`
	JSON         bool    `name:"json" help:"Print JSON."`

	Repo     string `group:"To check a gate's names" and:"wiring" placeholder:"OWNER/NAME" help:"The repository."`
	Workflow string `group:"To check a gate's names" and:"wiring" placeholder:"FILE" help:"The workflow that has the cron."`
	Job      string `group:"To check a gate's names" placeholder:"NAME" help:"The gate's job (default: what the workflow has asked about)."`
	Step     string `group:"To check a gate's names" placeholder:"NAME" help:"The gate's step."`
}

func (c *doctorCommand) Run(ctx context.Context, p *process) error {
	d, err := c.parse(p)
	if err != nil {
		return usageError{err}
	}
	report := d.Examine(ctx)
	if ctx.Err() != nil {
		return errors.New("doctor was interrupted") // Its findings would blame the deployment for that.
	}
	if !c.JSON {
		report.WriteText(p.stdout)
	} else if err := writeJSON(p.stdout, report); err != nil {
		return err
	}
	if report.Faults > 0 {
		return exitCode(exitFailure)
	}
	return nil
}

func (c *doctorCommand) parse(p *process) (d doctor.Doctor, err error) {
	d = doctor.Doctor{
		Getenv: c.environment(p), Now: p.now,
		ReadSecret: func(ctx context.Context, arn string) ([]byte, error) {
			secret, err := openSecret(ctx, arn)
			if err != nil {
				return nil, err
			}
			return secret.Read(ctx)
		},
		OpenStore: func(ctx context.Context, settings config.Settings) (store.Store, error) {
			db, err := app.OpenStore(ctx, settings, func(path string) (store.Store, error) { return sqlite.OpenExisting(path) })
			if settings.Table == "" && p.getenv("DUEGATE_DB") == "" && errors.Is(err, fs.ErrNotExist) {
				return nil, doctor.ErrNoStore
			}
			return db, err
		},
	}
	if d.ServiceURL, err = p.serviceURL(c.URL); err != nil {
		return d, err
	}
	if c.Expected != nil {
		text, err := p.readTextFile(*c.Expected)
		if err == nil {
			d.Expected, err = doctor.ParseExpected(text)
		}
		if err != nil {
			return d, flagError("--expected", err)
		}
	}
	d.Wiring, err = c.wiring()
	return d, err
}

// environment lays the flags over the variables.
func (c *doctorCommand) environment(p *process) func(string) string {
	flags := map[string]string{"DUEGATE_SECRET_ARN": c.SecretARN, "DUEGATE_TABLE": c.Table, "DUEGATE_GITHUB_API_URL": c.GitHubAPIURL}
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
		return p.getenv(name)
	}
}

func (c *doctorCommand) wiring() (*doctor.Wiring, error) {
	if c.Repo+c.Workflow == "" {
		if c.Job+c.Step != "" {
			return nil, errors.New("--job and --step need --repo and --workflow")
		}
		return nil, nil
	}
	repository, repoErr := request.ParseRepository(c.Repo)
	file, fileErr := request.ParseWorkflowFile(c.Workflow)
	return &doctor.Wiring{Repository: repository, Workflow: file, Job: strings.TrimSpace(c.Job), Step: strings.TrimSpace(c.Step)},
		errors.Join(flagError("--repo", repoErr), flagError("--workflow", fileErr))
}

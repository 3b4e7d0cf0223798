package history

import (
	"context"
	"time"
)

// Dispatcher starts workflows as the App.
type Dispatcher interface {
	// HasApp tells, with no request, whether the credentials are an App's.
	HasApp(ctx context.Context) bool
	// App may be answered from memory.
	App(ctx context.Context) (App, error)
	// Dispatch sends one request that can start a run, and never repeats it. The run's id is zero if GitHub names none.
	// Any error but an [Error] that is Unsent, or has a 4xx status, leaves it unknown whether a run was started.
	Dispatch(ctx context.Context, repo Repository, file, branch string) (run int64, err error)
}

// App is what starts need to know of the GitHub App.
type App struct {
	// Bot is the actor of the runs that it starts.
	Bot string
	// MayStart is true if it asks for Actions: write, which an installation may not have accepted yet.
	MayStart bool
}

// sideRead bounds a read of GitHub that an answer or a start can do without.
const sideRead = 3 * time.Second

// WhyNoStarts is empty if the service can keep a cron.
func WhyNoStarts(ctx context.Context, d Dispatcher) string {
	switch {
	case d == nil:
		return "starts are off: the service's operator turns them on with DUEGATE_STARTS=true"
	case !d.HasApp(ctx):
		return "the service has a token, and starts need a GitHub App with Actions: write"
	}
	return ""
}

// AppOf asks briefly who the App is.
func AppOf(ctx context.Context, d Dispatcher) (App, error) {
	ctx, cancel := context.WithTimeout(ctx, sideRead)
	defer cancel()
	return d.App(ctx)
}

// DefaultBranchOr asks briefly for the default branch. It does wait for a young token, which what follows needs too.
func DefaultBranchOr(ctx context.Context, r Reader, repo Repository, sleep func(context.Context, time.Duration) error, fallback string) string {
	var branch string
	err := WhileYoung(ctx, sleep, func() (err error) {
		ctx, cancel := context.WithTimeout(ctx, sideRead)
		defer cancel()
		branch, err = r.DefaultBranch(ctx, repo)
		return err
	})
	if err != nil {
		return fallback
	}
	return branch
}

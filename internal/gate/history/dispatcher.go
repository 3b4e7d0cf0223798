package history

import "context"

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

// Package fleet has the commands that show and steer the fleet: straight on the service's store, also beside a running
// service, or with DUEGATE_REMOTE through its console.
package fleet

// Commands is this package's part of the command line.
type Commands struct {
	Status    statusCommand    `cmd:"" help:"Show the health of every clock, as a table, JSON or a dashboard."`
	Why       whyCommand       `cmd:"" help:"Tell what a repository's jobs were answered, why, and what happens next."`
	Report    reportCommand    `cmd:"" help:"Show what a month's runs cost and what the gates saved, as a table, JSON or CSV."`
	Log       logCommand       `cmd:"" help:"Show who paused, resumed, overrode or forgot what, and why."`
	Pause     pauseCommand     `cmd:"" help:"Hold back the runs of the fleet, some repositories, a workflow or a pool, for a while."`
	Resume    resumeCommand    `cmd:"" help:"End a pause early."`
	Due       dueCommand       `cmd:"" help:"Let a job run at its next tick, however recently it ran."`
	Override  overrideCommand  `cmd:"" help:"Replace the interval of some workflows, without editing them."`
	Forget    forgetCommand    `cmd:"" help:"Remove the clocks of a workflow or job that is gone."`
	Login     loginCommand     `cmd:"" help:"Sign in to a service with GitHub, so that with DUEGATE_REMOTE these commands need no store."`
	Logout    logoutCommand    `cmd:"" help:"End that sign-in."`
	Sweep     sweepCommand     `cmd:"" help:"Tell the destinations of DUEGATE_NOTIFY what is new, as the service does each hour."`
	InitTable initTableCommand `cmd:"" help:"Create the DynamoDB table named by DUEGATE_TABLE, for local use."`
}

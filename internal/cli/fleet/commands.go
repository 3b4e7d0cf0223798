// Package fleet has the commands that work straight on the service's store, also beside a running service.
package fleet

// Commands is this package's part of the command line.
type Commands struct {
	Status    statusCommand    `cmd:"" help:"Show the health of every clock, as a table, JSON or a dashboard."`
	Pause     pauseCommand     `cmd:"" help:"Hold back the fleet's runs, or one repository's, for a while."`
	Resume    resumeCommand    `cmd:"" help:"End a pause early."`
	Forget    forgetCommand    `cmd:"" help:"Remove the clocks of a workflow or job that is gone."`
	InitTable initTableCommand `cmd:"" help:"Create the DynamoDB table named by DUEGATE_TABLE, for local use."`
}

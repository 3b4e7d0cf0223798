// Duegate tells a GitHub Actions workflow whether its costly job is due.
package main

import (
	"github.com/alecthomas/kong"

	"duegate/internal/cli"
	"duegate/internal/cli/check"
	"duegate/internal/cli/demo"
	"duegate/internal/cli/doctor"
	"duegate/internal/cli/fleet"
	"duegate/internal/cli/scan"
	"duegate/internal/cli/serve"
	"duegate/internal/cli/setup"
	"duegate/internal/cli/transfer"
	"duegate/internal/cli/workflows"
)

// version is set by make.
var version string

// commands are in the order of --help.
type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Demo   demo.Commands      `embed:""`
	Scan   scan.Commands      `embed:""`
	Files  workflows.Commands `embed:""`
	Check  check.Commands     `embed:""`
	Serve  serve.Commands     `embed:""`
	Fleet  fleet.Commands     `embed:""`
	Copies transfer.Commands  `embed:""`
	Setup  setup.Commands     `embed:""`
	Doctor doctor.Commands    `embed:""`
}

func main() { cli.Main(&commands{}, version) }

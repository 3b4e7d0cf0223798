// Duegate-check is duegate with only check and verify. The action builds it when no service answers.
package main

import (
	"github.com/alecthomas/kong"

	"duegate/internal/cli"
	"duegate/internal/cli/check"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Check check.Commands `embed:""`
}

func main() { cli.Main(&commands{}, "") }

// Package check has check and verify, which answer from GitHub's run history with no service and no store.
package check

import (
	"duegate/internal/cli"
	"duegate/internal/gate"
	"duegate/internal/storeless"
)

// Commands is this package's part of the command line.
type Commands struct {
	Check  checkCommand  `cmd:"" help:"Decide from run history alone, with no service."`
	Verify verifyCommand `cmd:"" help:"Hold a release to its workflows: exit 0 pass, 1 refuse, 3 not measured."`
}

func standalone(p *cli.Process) (*gate.Service, error) {
	client, err := p.GitHub()
	if err != nil {
		return nil, err
	}
	return storeless.Service(client, p.Now, p.Sleep), nil
}

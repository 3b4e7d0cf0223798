package adopt

import (
	"fmt"
	"slices"

	"duegate/internal/workflowfile/readers"
)

const (
	onSkip = "on-skip"
	cancel = "cancel"
)

// planSkips keeps a tick that skips from whatever would take it for a pass, unless the user has said how it should end.
func (p *plan) planSkips() error {
	if p.OnSkip != "" {
		p.setDefault(onSkip, p.OnSkip)
		return nil
	}
	found := p.Place.Of(p.workflow, p.input)
	if i := slices.IndexFunc(found, func(r readers.Reader) bool { return r.Mend != "" }); i >= 0 {
		return fmt.Errorf("%s, and would run after every tick that skipped, even one that cancelled itself: in %s, %s; or give --on-skip repeat to accept that",
			found[i], found[i].File, found[i].Mend)
	}
	for _, reader := range found {
		p.note("%s, and would take a tick that skipped for one that did the work.", reader)
	}
	if found != nil {
		p.setDefault(onSkip, cancel)
		p.note("So such a tick cancels its own run (on-skip: cancel), for which the gate has `actions: write`. " +
			"The workflow's badge shows its newest run, and will not be green after a skip. --on-skip chooses otherwise.")
	}
	return nil
}

// actionsPermission is the least that the gate needs.
func (p *plan) actionsPermission() string {
	if p.input(onSkip) == cancel {
		return "write"
	}
	return "read"
}

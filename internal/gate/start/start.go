// Package start holds the rules by which duegate keeps a workflow's cron. Like core, it does no I/O and reads no clock.
package start

import "strings"

// ByBot tells whether a run was dispatched by some App.
func ByBot(event, actor string) bool {
	return event == "workflow_dispatch" && strings.HasSuffix(strings.ToLower(actor), "[bot]")
}

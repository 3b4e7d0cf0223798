package adopt

import (
	"errors"
	"strings"
	"testing"

	"duegate/internal/request"
	"duegate/internal/workflowfile"
)

const soak = "jobs:\n  soak:\n    runs-on: ubuntu-latest\n    steps: [{run: ./soak}]\n"

func TestStartsTakeTheCronAndLeaveAWeeklyBackstop(t *testing.T) {
	for _, c := range []struct{ schedule, flag, start, backstop string }{
		{`{cron: "40 2 * * *"}`, "", "40 2 * * *", "40 2 * * 1"},
		{`{cron: "*/30 6-18 * * tue-fri"}`, "", "*/30 6-18 * * tue-fri", "30 6 * * 2"},
		{`{cron: "0 */12 * 6-8 *"}`, "", "0 */12 * 6-8 *", "0 12 * 6-8 1"},
		{`{cron: "* * * * *"}`, "*/5 * * * *", "*/5 * * * *", "20 3 * * 1"},
		{`{cron: "40 2 */2 * *"}`, "", "40 2 */2 * *", "40 2 1,9,17 * *"},
		{`{cron: "40 2 25-28 * *"}`, "", "40 2 25-28 * *", "40 2 25 * *"},
		{`{cron: "40 2 1 * 5-7"}`, "", "40 2 1 * 5-7", "40 2 * * 5"},
		{`{cron: "40 2 * * 6"}`, "7 * * * *", "7 * * * *", "7 3 * * 1"},
		{`{cron: "40 2 1 * *"}`, "", "40 2 1 * *", "40 2 1 * *"},
		{`{cron: "40 2 1 * *"}`, "CRON_TZ=Asia/Tokyo 0 9 * * *", "CRON_TZ=Asia/Tokyo 0 9 * * *", "40 2 1 * *"},
		{`{cron: "40 2 * * *", timezone: Europe/Berlin}`, "", "CRON_TZ=Europe/Berlin 40 2 * * *", "40 2 * * 1"},
	} {
		result, w := adopted(t, "on:\n  schedule: ["+c.schedule+"]\n"+soak, Options{Starts: true, Cron: c.flag})
		if input(w, "start-cron") != c.start || w.Crons[0].Text() != c.backstop || !w.On(workflowfile.Dispatch) {
			t.Errorf("%+v gave\n%s", c, result.Text)
		}
		if notes := strings.Join(result.Notes, "\n"); !strings.Contains(notes, "bot") || !strings.Contains(notes, "only the backstop ticks") {
			t.Errorf("the notes are:\n%s", notes)
		}
	}
}

func TestStartsAddOnlyTheTriggerThatIsMissing(t *testing.T) {
	for before, after := range map[string]string{
		"on:\n    # At night.\n    schedule:\n    - cron: '5 1 * * 0'\n":  "on:\n    workflow_dispatch:\n    # At night.\n    schedule:\n    - cron: '5 1 * * 0'\n",
		"on:\r\n  push:\r\n  schedule: [{cron: 5 1 * * 0}]\r\n":           "on:\r\n  workflow_dispatch:\r\n  push:\r\n  schedule: [{cron: 5 1 * * 0}]\r\n",
		`on: {"schedule": [{"cron": "5 1 * * *"}]}` + "\n":                `on: {"workflow_dispatch": {}, "schedule": [{"cron": "5 1 * * 1"}]}` + "\n",
		"on:\n  schedule: [{cron: 5 1 * * 0}]\n  workflow_dispatch: {}\n": "on:\n  schedule: [{cron: 5 1 * * 0}]\n  workflow_dispatch: {}\n",
	} {
		if result, _ := adopted(t, before+soak, Options{Starts: true}); !strings.HasPrefix(string(result.Text), after+"jobs:") {
			t.Errorf("got\n%s\nwant\n%s", result.Text, after)
		}
	}
}

func TestStartsAreRefusedWhereADispatchWouldDoOtherWork(t *testing.T) {
	const on = "on:\n  schedule: [{cron: 5 1 * * *}]\n"
	for text, want := range map[string]string{
		on + soak + "    if: github.event_name == 'schedule'\n":                     `Line 7: A start will never run the job "soak"`,
		on + soak + "    if: github.event_name == 'schedule' || vars.SOAK\n":        "Line 7: A start may not run",
		on + "  workflow_dispatch: {inputs: {seed: {required: true}}}\n" + soak:     "Line 3: GitHub will refuse every start",
		on + soak + "    env: {CRON: '${{ github.event.schedule }}'}\n":             "github.event.schedule",
		"on:\n  schedule: [{cron: 5 1 * * *}, {cron: 5 13 * * *}]\n" + soak:         "several crons",
		"on: &triggers\n  schedule: [{cron: 5 1 * * *}]\n" + soak:                   "Add `workflow_dispatch:`",
		"on:\n  schedule: [{cron: 5 1 * * *, timezone: Europe/Atlantis}]\n" + soak:  "Europe/Atlantis",
		on + soak + "    env: {FULL: \"${{ github.event_name == 'schedule' }}\"}\n": `"false" on a start`,
	} {
		_, err := File([]byte(text), Options{Action: action, Starts: true})
		if err == nil {
			t.Errorf("adopted:\n%s", text)
			continue
		}
		said := err.Error()
		if refusal, ok := errors.AsType[*Refusal](err); ok {
			said += refusal.ByHand
		}
		if !strings.Contains(said, want) {
			t.Errorf("got %s\nwant %s", said, want)
		}
		if _, err := File([]byte(text), Options{Action: action}); err != nil {
			t.Errorf("without starts: %v, in\n%s", err, text)
		}
	}
}

func TestStartsNoteWhatAdoptCannotJudge(t *testing.T) {
	result, _ := adopted(t, nightly+soak+"  review:\n    steps: [{uses: anthropics/claude-code-action@v1}]\n  suite:\n    uses: ./.github/workflows/suite.yml\n", Options{Starts: true})
	notes := strings.Join(result.Notes, "\n")
	if strings.Count(notes, "allowed_bots") != 1 || !strings.Contains(notes, `"suite" calls a workflow`) {
		t.Errorf("the notes are:\n%s", notes)
	}
}

func TestStartsCheckTheirFlags(t *testing.T) {
	for flag, options := range map[string]Options{"cron": {Cron: "* * * * *"}, "tick": {Policy: []Input{{"tick", "1h"}}}} {
		options.Action, options.Starts = action, true
		if bad, ok := errors.AsType[*request.Error](options.Check()); !ok || bad.Field != flag {
			t.Errorf("%s: got %v", flag, bad)
		}
	}
}

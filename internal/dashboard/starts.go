package dashboard

import (
	"time"

	"duegate/core"
)

// startDelay is how long a start may wait for the timer, or for its turn, before that is worth telling.
const startDelay = 5 * time.Minute

// startNote stands beside the next run of a workflow that duegate starts. It has a time unless the run's own says it.
type startNote struct {
	Words string
	At    time.Time
}

func newStartNote(clock core.Status, now time.Time) startNote {
	switch at := clock.NextStartAt; {
	case at == nil && clock.Started:
		return startNote{Words: "no start planned"}
	case at == nil:
		return startNote{}
	case at.Add(startDelay).Before(now):
		return startNote{"start was due", *at}
	case at.Equal(clock.Outlook.ExpectedAt) || !at.After(now):
		return startNote{Words: "by a start"}
	default:
		return startNote{"next start", *at}
	}
}

// startCell is what the terminal's table puts after the next run.
func startCell(clock core.Status, now time.Time) string {
	switch note := newStartNote(clock, now); {
	case note.Words == "":
		return ""
	case note.At.IsZero():
		return ", " + note.Words
	default:
		return ", " + note.Words + " " + relative(note.At, now)
	}
}

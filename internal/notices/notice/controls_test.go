package notice

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/logbook"
)

func TestAControlIsToldOnceAndWeeklyWhileItStands(t *testing.T) {
	made := time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC)
	filters := Filters{{Covers: func(repository string) bool { return repository != "acme/theirs" }}}
	var log []logbook.Entry
	for _, repository := range []string{"acme/web", "acme/api", "acme/theirs"} {
		entry := logbook.OfOverride(core.Override{Interval: 30 * core.Day, Reason: "lean", By: "olga", Since: made})
		entry.Control, entry.Repository, entry.Workflow = "c1", repository, "audit.yml"
		log = append(log, entry)
	}
	var heard Heard
	var told []string
	for hour := range 16 * 24 {
		now, recent := made.Add(time.Duration(hour)*time.Hour), log
		if now.Sub(made) > ControlsFor {
			recent = nil
		}
		news := ControlNews(recent, log, heard, filters, now)
		for _, n := range news.Notices {
			told = append(told, fmt.Sprint(now.Day(), " ", n.Hint))
		}
		heard = heard.After(news.Notices, now)
	}
	const deed = "olga set the interval of audit.yml of acme/api and 1 other workflow to 30 days: lean."
	if want := []string{"1 " + deed, "8 This still stands. " + deed, "15 This still stands. " + deed}; !slices.Equal(told, want) || len(heard.Marks) > 1 {
		t.Errorf("it was told %q, and keeps %d marks", told, len(heard.Marks))
	}
}

func TestAControlWithNoDateIsFirstToldAfterAWeek(t *testing.T) {
	now, standing := time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC), []logbook.Entry{logbook.OfPause(core.Pause{Repository: core.Everything})}
	messages, unspoken := Pack(Summary, []News{ControlNews(nil, standing, Heard{}, Filters{{}}, now)})
	later, _ := Pack(Summary, []News{ControlNews(nil, standing, Heard{}.After(unspoken, now), Filters{{}}, now.Add(RemindAfter))})
	if len(messages) > 0 || len(later) != 1 {
		t.Errorf("it was told %+v at once, and %+v a week later", messages, later)
	}
}

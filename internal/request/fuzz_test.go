package request_test

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"duegate/core"
	"duegate/internal/request"
)

func sane(d time.Duration) bool { return d >= 0 && d <= 3650*core.Day }

func seed(f *testing.F, seeds ...string) {
	for _, s := range seeds {
		f.Add(s)
	}
}

func FuzzDuration(f *testing.F) {
	seed(f, "7", "1d12h", "3 days", "weekly", "-1e400", "1_000")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := request.ParseDuration(text)
		if err != nil {
			return
		}
		again, err := request.ParseDuration(fmt.Sprintf("%fs", d.Seconds()))
		if !sane(d) || err != nil || (again-d).Abs() > time.Microsecond {
			t.Errorf("%q is %v, which reads back as %v, %v", text, d, again, err)
		}
	})
}

func FuzzLadder(f *testing.F) {
	seed(f, "30d", "2h after 1d, 1d after 7d", `["1h after 2h"]`)
	f.Fuzz(func(t *testing.T, text string) {
		ask, err := request.Decide(request.Fields{"idle_interval": text}, caller)
		if err != nil && !strings.HasPrefix(err.Error(), "idle_interval: ") {
			t.Errorf("%q: %v does not name the field", text, err)
		}
		for i, rung := range ask.Policy.Idle {
			if !sane(rung.Interval) || !sane(rung.After) || i > 0 && rung.After <= ask.Policy.Idle[i-1].After {
				t.Errorf("%q gives %v", text, ask.Policy.Idle)
			}
		}
	})
}

func FuzzTick(f *testing.F) {
	seed(f, "1h", "17 3 * * *", "*/5 9-17 1,15 jan-jun 1-7/2", "TZ=UTC 0 0 * *", ", * * * *")
	f.Fuzz(func(t *testing.T, text string) {
		ask, err := request.Decide(request.Fields{"tick": text}, caller)
		if p := ask.Policy; err == nil && (!sane(p.Tick) || !sane(p.LongestGap) || p.LongestGap != 0 && p.LongestGap < p.Tick) {
			t.Errorf("%q gives %+v", text, p)
		}
		if err != nil && strings.Contains(err.Error(), "%!") && !strings.Contains(text, "%!") {
			t.Errorf("%q: garbled message %q", text, err)
		}
	})
}

func FuzzScope(f *testing.F) {
	seed(f, "./services/api/", "a//b", "..", "a) (scoped: b")
	f.Fuzz(func(t *testing.T, text string) {
		scope, err := request.ParseScope(text)
		if err != nil || scope == "" {
			return
		}
		if again, err := request.ParseScope(scope); err != nil || again != scope || path.Clean("/"+scope) != "/"+scope || strings.ContainsAny(scope, "() ") {
			t.Errorf("%q gives %q, then %q, %v", text, scope, again, err)
		}
	})
}

func FuzzTime(f *testing.F) {
	seed(f, "2026-03-01T12:00:00+02:00", "Sun Mar 1 11:00:00 2026 +0100", "1772359200")
	f.Fuzz(func(t *testing.T, text string) {
		if at, err := request.ParseTime(text); err == nil {
			if again, err := request.ParseTime(at.Format(time.RFC3339Nano)); err != nil || !again.Equal(at) {
				t.Errorf("%q is %v, which reads back as %v, %v", text, at, again, err)
			}
		}
	})
}

func FuzzRequest(f *testing.F) {
	seed(f, `{"interval": "3d", "scope": "api", "job": "audit", "force": "true", "changed_at": 1772359200, "retry_interval": 1}`,
		"\ufeff"+`{"candidates": [{"scope": "a", "fingerprint": "x"}, "b"], "limit": "2", "idle_interval": "2h after 1d"}`,
		`{"workflows": [{"file": "ci.yml", "job": "test"}], "max_age": "2d"}`)
	now := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, body string) {
		refused := func(err error) bool {
			var named *request.Error
			if err != nil && (!errors.As(err, &named) || len(err.Error()) > 2000) {
				t.Errorf("%q: the error %q names no field, or is too long", body, err)
			}
			return err != nil
		}
		fields, err := request.DecodeBody([]byte(body))
		if refused(err) {
			return
		}
		_, err = request.Verify(fields, "main", strings.Repeat("a", 40))
		refused(err)
		// Whatever is accepted can be decided, stored and opened again.
		for _, parser := range []parser{request.Decide, request.Select} {
			ask, err := parser(fields, caller)
			if refused(err) {
				continue
			}
			w := &core.Workflow{File: "audit.yml"}
			if got := len(w.Ask(ask, now).Decide().Decisions); got != len(ask.Candidates) {
				t.Errorf("%q: %d decisions for %d candidates", body, got, len(ask.Candidates))
			}
			record, err := w.Encode(now)
			if err == nil {
				_, err = core.DecodeWorkflow(record, now)
			}
			if err != nil {
				t.Errorf("%q: %v", body, err)
			}
		}
	})
}

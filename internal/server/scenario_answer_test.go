package server_test

import (
	"crypto/sha3"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"duegate/core"
	"duegate/internal/history"
	"duegate/internal/records"
	"duegate/internal/request"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store/memory"
	"duegate/internal/usecases"
)

// resolve writes out "changed_at: 2d" as a time, "commits: [a]" as ids, and a run's name as its id.
func (p *player) resolve(key string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		if value["names"] != nil {
			return madeUpNames(value)
		}
		resolved := rig.Fields{}
		for key, item := range value {
			resolved[key] = p.resolve(key, item)
		}
		return resolved
	case []any:
		resolved := make([]any, len(value))
		for i, item := range value {
			resolved[i] = p.resolve(key, item)
		}
		return resolved
	case string:
		switch {
		case strings.HasSuffix(key, "_at"):
			return p.time(value).Format(time.RFC3339)
		case key == "commits" || key == "last_success_sha":
			return commit(value)
		case strings.HasSuffix(key, "run_id"):
			return p.named(value).ID
		}
	}
	return value
}

// madeUpNames writes out {names: 3, set: 2, length: 40}. They do not compress, and no two sets share one.
func madeUpNames(wanted rig.Fields) []string {
	length, _ := wanted["length"].(int)
	names := make([]string, wanted["names"].(int))
	for i := range names {
		sum := sha3.SumSHAKE256(fmt.Append(nil, wanted["set"], "/", i), max(length, 40)/2)
		names[i] = hex.EncodeToString(sum)
	}
	return names
}

// letRivalIn has another run make a request between the next one's read and its write, as from another process.
func (p *player) letRivalIn(name string, fields rig.Fields) (done func()) {
	token := p.named(name).Token()
	body, err := json.Marshal(fields)
	p.must(err)
	rival := func() {
		if reply, err := p.Send(http.MethodPost, "/v1/decide", token, body); err != nil || reply.Status != http.StatusOK {
			p.t.Errorf("%s: the rival got %v, %v", p.where, reply, err)
		}
	}
	p.store.rival.Store(&rival)
	p.Handler.Service.Serial = true
	return func() {
		if p.Handler.Service.Serial = false; p.store.rival.Swap(nil) != nil {
			p.t.Errorf("%s: nothing was written, so the rival never asked", p.where)
		}
	}
}

// ask returns the answer to an event's request, with the keys that only scenarios have.
func (p *player) ask(run *sandbox.Run, e event) (answer rig.Fields) {
	with := func(fields rig.Fields) rig.Fields {
		merged := rig.Fields{}
		maps.Copy(merged, p.request)
		maps.Copy(merged, fields)
		return p.resolve("", merged).(rig.Fields)
	}
	token := run.TokenWith(e.Claims)
	switch {
	case e.Ask != nil:
		if e.Rival != "" {
			defer p.letRivalIn(e.Rival, with(e.Ask))()
		}
		answer = p.call(http.MethodPost, "/v1/decide", token, with(e.Ask))
	case e.Select != nil:
		answer = p.call(http.MethodPost, "/v1/select", token, with(e.Select))
		codes := []any{}
		decisions, _ := answer["decisions"].([]any)
		for _, d := range decisions {
			codes = append(codes, d.(rig.Fields)["code"])
		}
		answer["codes"] = codes
	case e.Check != nil:
		answer = p.explain(run, with(e.Check))
	default:
		answer = p.call(http.MethodPost, "/v1/verify", token, p.resolve("", e.Verify))
	}
	if answer["error"] != nil && e.Expect["error"] == nil {
		p.t.Fatalf("%s: %v", p.where, answer["error"])
	}
	answer["calls"] = len(run.Repo.TakeCalls())
	return answer
}

func (p *player) call(method, path, token string, fields any) (answer rig.Fields) {
	body, err := json.Marshal(fields)
	if p.must(err); method == http.MethodGet {
		body = nil
	}
	reply, err := p.Send(method, path, token, body)
	if p.must(err); reply.Status != http.StatusOK {
		return rig.Fields{"error": fmt.Sprintf("HTTP %d: %s", reply.Status, reply.Body)}
	}
	p.must(json.Unmarshal(reply.Body, &answer))
	return answer
}

// explain decides as the command check does, and adds what it would say of each named run. Only a peek has the store.
func (p *player) explain(run *sandbox.Run, fields rig.Fields) rig.Fields {
	body, err := json.Marshal(fields)
	p.must(err)
	parsed, err := request.DecodeBody(body)
	p.must(err)
	state, served := run.State(), p.Handler.Service
	ask, err := request.Decide(parsed, core.Caller{Repository: run.Repo.Name, RunID: run.ID, Event: state.Event, SHA: state.SHA})
	p.must(err)
	ask.Branch = ask.Gate.Branch
	// One read at a time makes the count of calls the same on every machine.
	service := &usecases.Set{
		DB:      records.DB{Store: memory.New(), Now: served.Now, Sleep: served.Sleep, Serial: true},
		History: served.History,
	}
	if ask.Peek {
		service.Store = p.store
	}
	repo := history.Repository{ID: run.Repo.ID, OwnerID: sandbox.OwnerID, Name: run.Repo.Name}
	decided, err := service.Gate().Decide(p.t.Context(), records.Target{Repository: repo, File: sandbox.DefaultFile}, ask)
	p.must(err)
	answer, why := plain(decided.Only()).(rig.Fields), rig.Fields{}
	findings := decided.Explain()
	for name, named := range p.runs {
		why[name] = nil
		if i := slices.IndexFunc(findings, func(f core.Finding) bool { return f.Run.ID == named.ID }); i >= 0 {
			why[name] = findings[i].Why
		}
	}
	answer["why"] = why
	return answer
}

func (p *player) checkStatus(e event) {
	if e.RecordBytes != "" {
		p.check("", rig.Fields{"record_bytes": len(p.document(sandbox.DefaultFile).Body)}, rig.Fields{"record_bytes": e.RecordBytes})
	}
	if e.Outlook != nil {
		p.check("", p.outlook(), e.Outlook)
	}
	if e.Clocks == nil && e.Status == nil {
		return
	}
	status := p.call(http.MethodGet, "/v1/status?answers=true", p.repo.Start(sandbox.Spec{File: "status.yml"}).Token(), nil)
	if p.check("", status, e.Status); e.Clocks != nil {
		p.check("", status, rig.Fields{"clocks": plain(e.Clocks)})
	}
}

// outlook is what the dashboard would say of the first clock's next run.
func (p *player) outlook() rig.Fields {
	workflow, err := core.DecodeWorkflow(p.document(sandbox.DefaultFile).Body, p.Clock.Now())
	p.must(err)
	pauses, err := p.Handler.Service.Pauses(p.t.Context())
	p.must(err)
	outlook := workflow.Statuses(pauses, p.Clock.Now())[0].Outlook
	fields := rig.Fields{"leeway": core.Span(outlook.Leeway)}
	for key, at := range map[string]time.Time{"expected_at": outlook.ExpectedAt, "late_at": outlook.LateSince} {
		if fields[key] = nil; !at.IsZero() {
			fields[key] = at.Format(time.RFC3339)
		}
	}
	return fields
}

func plain(value any) (decoded any) {
	text, _ := json.Marshal(value)
	_ = json.Unmarshal(text, &decoded)
	return decoded
}

// check compares the keys that are wanted, also within the objects of a list. parent is the key that holds them.
func (p *player) check(parent string, got, want rig.Fields) {
	for key, value := range want {
		p.checks++
		actual, known := got[key]
		if !known || !p.agrees(parent, key, actual, value) {
			p.t.Errorf("%s: %s is %v, want %v, in %.1500s", p.where, key, actual, value, fmt.Sprint(got))
		}
	}
}

func (p *player) agrees(parent, key string, actual, want any) bool {
	prose := parent == "why" || slices.Contains([]string{"reason", "warnings", "hint", "error", "unreadable"}, key)
	switch want := want.(type) {
	case rig.Fields:
		object, isObject := actual.(rig.Fields)
		p.check(key, object, want)
		return isObject
	case []any:
		if prose && len(want) > 0 {
			return !slices.ContainsFunc(want, func(part any) bool { return !p.agrees(parent, key, actual, part) })
		}
		items, isList := actual.([]any)
		return isList && slices.EqualFunc(items, want, func(item, wanted any) bool { return p.agrees(parent, key, item, wanted) })
	case string:
		var most int
		if _, err := fmt.Sscanf(want, "at most %d", &most); err == nil && !prose {
			count, isCount := actual.(int)
			return isCount && count <= most
		}
		if prose {
			part, absent := strings.CutPrefix(want, "not: ")
			if name, isRun := strings.CutPrefix(part, "@"); isRun {
				part = fmt.Sprint(p.named(name).ID)
			}
			return strings.Contains(fmt.Sprint(actual), part) != absent
		}
	}
	return cmp.Equal(plain(actual), plain(p.resolve(key, want)))
}

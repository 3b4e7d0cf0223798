package server_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"duegate/core"
	"duegate/internal/request"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/memory"
)

// scenario is one document of testdata/scenarios, whose README gives the notation.
type scenario struct {
	Name    string
	Pools   string
	Request rig.Fields
	History []event
}

type event struct {
	At, Run                     string
	Event, Branch, Commit, File string
	Fork, Tag                   bool
	Rerun                       string
	GitHub                      *sandbox.Fault `yaml:"github"`
	Mended, Expired             bool
	Pause                       string
	Ask, Select, Verify, Expect rig.Fields
	Show, Finish                map[string]string
	Webhook                     string
	Clocks                      []rig.Fields
}

func TestScenarios(t *testing.T) {
	playScenarios(t, func(*testing.T) store.Store { return memory.New() })
}

func playScenarios(t *testing.T, newStore func(*testing.T) store.Store) {
	files, _ := filepath.Glob("../../testdata/scenarios/*.yaml")
	if len(files) == 0 {
		t.Fatal("no scenarios")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		decoder := yaml.NewDecoder(strings.NewReader(string(text)))
		decoder.KnownFields(true)
		for {
			var s scenario
			if err := decoder.Decode(&s); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml")+"/"+s.Name, func(t *testing.T) { s.play(t, newStore(t)) })
		}
	}
}

type player struct {
	*rig.Rig
	t       *testing.T
	repo    *sandbox.Repo
	began   time.Time
	runs    map[string]*sandbox.Run
	request rig.Fields
	where   string
	checks  int
}

func (s scenario) play(t *testing.T, db store.Store) {
	r := start(t, rig.Options{Store: db, Settings: map[string]string{"DUEGATE_POOLS": s.Pools}})
	p := &player{Rig: r, t: t, repo: r.GitHub.AddRepo("acme/shop"), began: r.Clock.Now(), runs: map[string]*sandbox.Run{}, request: s.Request}
	for i, e := range s.History {
		p.where = fmt.Sprintf("event %d", i+1)
		p.changeWorld(e)
		if e.Run != "" || e.Ask != nil || e.Select != nil || e.Verify != nil || e.Show != nil || e.Finish != nil {
			p.playRun(e)
		}
		if e.Clocks != nil {
			p.checkClocks(e.Clocks)
		}
	}
	if p.checks == 0 {
		t.Error("the scenario expects nothing")
	}
}

func (p *player) must(err error) {
	if err != nil {
		p.t.Fatalf("%s: %v", p.where, err)
	}
}

func (p *player) time(text string) time.Time {
	d, err := request.ParseDuration(text)
	p.must(err)
	return p.began.Add(d)
}

func (p *player) changeWorld(e event) {
	if e.At != "" {
		p.Clock.Set(p.time(e.At))
	}
	if e.Mended {
		p.repo.Mend()
	}
	if e.GitHub != nil {
		p.repo.Fail(*e.GitHub)
	}
	if e.Expired {
		p.repo.ExpireHistory()
	}
	if e.Pause != "" {
		p.must(p.Handler.Gate.Pause(p.t.Context(), core.Pause{Repository: "ACME/shop", Reason: "a drill", Until: p.time(e.Pause)}))
	}
}

// commit makes a full id of one hex digit.
func commit(digit string) string { return strings.Repeat(digit, 40) }

func (p *player) playRun(e event) {
	run := p.runs[e.Run]
	if run == nil || e.Run == "" {
		run = p.repo.Start(sandbox.Spec{File: e.File, Event: e.Event, Branch: e.Branch, SHA: commit(e.Commit), Fork: e.Fork, Tag: e.Tag})
		p.runs[e.Run] = run
	}
	if e.Rerun != "" {
		run.Rerun(e.Rerun == "failed jobs")
	}
	run.Show(p.jobs(e.Show)...)
	p.repo.TakeCalls()
	if answer := p.ask(run, e); answer != nil {
		p.check(answer, e.Expect)
	}
	if e.Finish != nil || e.Run == "" && e.Show == nil {
		run.Finish(p.jobs(e.Finish)...)
	} else if e.Webhook == "" {
		return
	}
	switch p.repo.TakeCalls(); e.Webhook {
	case "lost":
	case "fails":
		if err := p.Deliver(run); err == nil || !strings.HasPrefix(err.Error(), "HTTP 5") {
			p.t.Errorf("%s: the delivery got %v, want a 5xx", p.where, err)
		}
	case "free":
		if p.must(p.Deliver(run)); len(p.repo.TakeCalls()) > 0 {
			p.t.Errorf("%s: the delivery called GitHub", p.where)
		}
	case "", "arrives":
		p.must(p.Deliver(run))
	default:
		p.t.Fatalf("%s: unknown webhook %q", p.where, e.Webhook)
	}
}

func (p *player) jobs(described map[string]string) (jobs []core.Job) {
	for _, name := range slices.Sorted(maps.Keys(described)) {
		words := append(strings.SplitN(described[name], " ", 3), "", "")
		conclusion := strings.TrimPrefix(words[0], "running")
		job := sandbox.Job(name, conclusion, sandbox.Step("Checkout", "success"))
		switch words[1] {
		case "in":
			step := sandbox.Step(words[2], conclusion)
			step.StartedAt, step.CompletedAt = p.Clock.Now(), p.Clock.Now().Add(time.Second)
			job.Steps = append(job.Steps, step)
		case "queued":
			job.Steps = nil
		case "before":
			job.Steps = append(job.Steps, sandbox.Step(words[2], "skipped"))
		}
		jobs = append(jobs, job)
	}
	return jobs
}

// resolve writes out "changed_at: 2d" as a time, and "commits: [a]" as ids.
func (p *player) resolve(key string, value any) any {
	switch value := value.(type) {
	case map[string]any:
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
			return p.runs[value].ID
		}
	}
	return value
}

func (p *player) ask(run *sandbox.Run, e event) rig.Fields {
	with := func(fields rig.Fields) rig.Fields {
		merged := rig.Fields{}
		maps.Copy(merged, p.request)
		maps.Copy(merged, fields)
		return p.resolve("", merged).(rig.Fields)
	}
	var answer any
	var err error
	codes := []core.Code{}
	switch {
	case e.Ask != nil:
		answer, err = p.Decide(run, with(e.Ask))
	case e.Select != nil:
		var selection core.Selection
		selection, err = p.Select(run, with(e.Select))
		for _, d := range selection.Decisions {
			codes = append(codes, d.Code)
		}
		answer = selection
	case e.Verify != nil:
		answer, err = p.Verify(run, p.resolve("", e.Verify).(rig.Fields))
	default:
		return nil
	}
	if err != nil && e.Expect["error"] != nil {
		return rig.Fields{"error": err.Error()}
	}
	p.must(err)
	fields := plain(answer).(rig.Fields)
	fields["codes"], fields["calls"] = codes, len(p.repo.TakeCalls())
	return fields
}

func plain(value any) (decoded any) {
	text, _ := json.Marshal(value)
	_ = json.Unmarshal(text, &decoded)
	return decoded
}

func (p *player) check(got, want rig.Fields) {
	for key, value := range want {
		p.checks++
		if part, isText := value.(string); isText && slices.Contains([]string{"reason", "warnings", "hint", "error"}, key) {
			if !strings.Contains(fmt.Sprint(got[key]), part) {
				p.t.Errorf("%s: %s is %q, which lacks %q", p.where, key, got[key], part)
			}
		} else if actual, known := got[key]; !known || !cmp.Equal(plain(actual), plain(p.resolve(key, value))) {
			p.t.Errorf("%s: %s is %v, want %v, in %v", p.where, key, actual, value, got)
		}
	}
}

func (p *player) checkClocks(want []rig.Fields) {
	clocks, err := p.Status(p.repo.Start(sandbox.Spec{File: "status.yml"}))
	p.must(err)
	if p.checks++; len(clocks) != len(want) {
		p.t.Fatalf("%s: the clocks are %v, want %v", p.where, plain(clocks), want)
	}
	for i, clock := range clocks {
		p.check(plain(clock).(rig.Fields), want[i])
	}
}

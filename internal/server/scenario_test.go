package server_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
	// History is read an event at a time, since one that repeats is read again for each number.
	History []yaml.Node
}

type event struct {
	Times int
	Every string

	At              string
	Mended, Expired bool
	GitHub          *sandbox.Fault `yaml:"github"`
	Store           string
	Pause, Delete   string
	Forget, Due     *string
	Override        *struct{ Interval, Until string }
	Bounds          *core.Bounds

	Repo, Run                   string
	Event, Branch, Commit, File string
	Fork, Tag, Unlisted         bool
	Rerun, Rival                string
	Show, Finish                map[string]string
	Spoil                       []string
	Lasted, Webhook             string

	Ask, Select, Check, Verify, Claims, Expect rig.Fields

	Clocks          []rig.Fields
	Status, Outlook rig.Fields
	RecordBytes     string `yaml:"record_bytes"`
}

func inMemory(*testing.T) store.Store { return memory.New() }

func TestScenarios(t *testing.T) { playScenarios(t, inMemory) }

func playScenarios(t *testing.T, newStore func(*testing.T) store.Store) {
	playFolder(t, "scenarios", newStore)
}

func playFolder(t *testing.T, folder string, newStore func(*testing.T) store.Store) {
	files, _ := filepath.Glob(filepath.Join("../../testdata", folder, "*.yaml"))
	if len(files) == 0 {
		t.Fatal("no scenarios")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".yaml"), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for decoder := strictDecoder(text); ; {
				var s scenario
				if err := decoder.Decode(&s); errors.Is(err, io.EOF) {
					return
				} else if err != nil {
					t.Fatal(err)
				}
				t.Run(s.Name, func(t *testing.T) { s.play(t, newStore(t)) })
			}
		})
	}
}

func strictDecoder(text []byte) *yaml.Decoder {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	return decoder
}

type player struct {
	*rig.Rig
	t     *testing.T
	store *faultyStore
	began time.Time
	// repo is the repository of the event that is being played.
	repo  *sandbox.Repo
	repos map[string]*sandbox.Repo
	runs  map[string]*sandbox.Run
	// held has the webhooks that are still on their way.
	held    map[*sandbox.Run][]byte
	request rig.Fields
	where   string
	checks  int
}

func (s scenario) play(t *testing.T, db store.Store) {
	faulty := &faultyStore{Store: db}
	r := start(t, rig.Options{Store: faulty, Settings: map[string]string{"DUEGATE_POOLS": s.Pools}})
	p := &player{
		Rig: r, t: t, store: faulty, began: r.Clock.Now(), request: s.Request,
		repos: map[string]*sandbox.Repo{}, runs: map[string]*sandbox.Run{}, held: map[*sandbox.Run][]byte{},
	}
	for _, node := range s.History {
		p.where = fmt.Sprintf("line %d", node.Line)
		text, err := yaml.Marshal(&node)
		p.must(err)
		first := p.read(text, 1)
		p.changeWorld(first)
		began := p.Clock.Now()
		p.playRun(first)
		for n := 2; n <= first.Times && !t.Failed(); n++ {
			p.where = fmt.Sprintf("line %d, time %d", node.Line, n)
			if first.Every != "" {
				p.Clock.Set(began.Add(time.Duration(n-1) * p.duration(first.Every)))
			}
			p.playRun(p.read(text, n))
		}
		p.checkStatus(first)
	}
	if p.checks == 0 {
		t.Error("the scenario expects nothing")
	}
}

// read gives an event as it is played for the nth time.
func (p *player) read(text []byte, n int) (e event) {
	p.must(strictDecoder(bytes.ReplaceAll(text, []byte("$n"), fmt.Append(nil, n))).Decode(&e))
	return e
}

func (p *player) must(err error) {
	if err != nil {
		p.t.Fatalf("%s: %v", p.where, err)
	}
}

func (p *player) duration(text string) time.Duration {
	d, err := request.ParseDuration(text)
	p.must(err)
	return d
}

func (p *player) time(text string) time.Time { return p.began.Add(p.duration(text)) }

func (p *player) named(name string) *sandbox.Run {
	if p.runs[name] == nil {
		p.t.Fatalf("%s: no run is named %q", p.where, name)
	}
	return p.runs[name]
}

// commit makes a full id of one hex digit.
func commit(digit string) string { return strings.Repeat(digit, 40) }

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"duegate/core/money"
	"duegate/internal/console"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

const (
	consoleFleet = 10_000
	// untouchedMB is what Go maps and never uses: an empty program has 71 MB of data, and 2 MB resident. `ulimit -d` counts it,
	// so a limit of 128 MB would end serve at about 75 MB resident. The target is held to the peak that was resident.
	untouchedMB = 69
	// The service must know its address before it has one, so a browser's requests are sent on to the real one.
	consoleHost = "127.0.0.1:1"
	consoleURL  = "http://" + consoleHost + "/console/"
)

// console opens the pages of a large fleet, which has all the books that are kept and draws on one pool. It does so as an
// operator and as somebody who can read every repository, each on a fresh process.
func (b *bench) console() error {
	settings, fields := map[string]string{"DUEGATE_POOLS": "llm=2000/1d"}, rig.Fields{"pool": "llm"}
	maps.Copy(fields, weekly)
	s, err := steadyAsking(rig.Options{Settings: settings}, fields)
	if err != nil {
		return err
	}
	defer s.Close()
	database, month := b.database("console"), money.MonthOf(time.Now())
	repos, err := s.replicate(database, consoleFleet)
	if err := errors.Join(err, s.replicateBook(database, repos, month-1, month)); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	s.keepRealTime(ctx)
	people := s.GitHub.People()
	operator, reader := people.Add("olga", ""), people.Add("rita", "")
	people.Allow(reader, false, repos...)
	maps.Copy(settings, s.GitHub.ConsoleSettings("http://"+consoleHost, operator))
	for _, viewer := range []*sandbox.Person{operator, reader} {
		people.AtBrowser(viewer)
		server, err := b.serveWithin(memoryCapMB+untouchedMB, s.GitHub, database, environment(settings)...)
		if err != nil {
			return err
		}
		v := newViewer(server, people.Token(viewer), map[bool]string{true: "an operator", false: "a reader"}[viewer == operator])
		err = b.firstPage(v)
		if err == nil && viewer == operator {
			err = b.ownControl(v, repos[consoleFleet-1])
		}
		if err == nil {
			err = b.otherPages(v)
		}
		if server.stop(); err != nil {
			return err
		}
	}
	return b.jobPage(database)
}

// viewer is somebody at a browser, and at a command line.
type viewer struct {
	*server
	browser    *http.Client
	token, who string
	// page is the last that was opened.
	page []byte
}

func newViewer(s *server, token, who string) *viewer {
	jar, _ := cookiejar.New(nil)
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		if address == consoleHost {
			address = strings.TrimPrefix(s.URL, "http://")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	return &viewer{server: s, browser: &http.Client{Jar: jar, Transport: &http.Transport{DialContext: dial}}, token: token, who: who}
}

// open times a page, which must have some text.
func (v *viewer) open(times int, page, text string) (samples, error) {
	return repeat(times, func() (err error) {
		if v.page, err = fetch(v.browser, consoleURL+page); err == nil && !bytes.Contains(v.page, []byte(text)) {
			err = fmt.Errorf("/console/%s does not have %q", page, text)
		}
		return err
	})
}

func (b *bench) remotely(v *viewer, arguments ...string) ([]byte, error) {
	command := exec.Command(b.duegate, arguments...)
	command.Env, command.Stderr = environment(map[string]string{"DUEGATE_REMOTE": v.URL, "DUEGATE_USER_TOKEN": v.token}), os.Stderr
	return command.Output()
}

const wholeFleet = "1 to 50 of 10,000"

func (b *bench) firstPage(v *viewer) error {
	before, unknownBefore := v.processorTime()
	cold, err := v.open(1, "", wholeFleet)
	after, unknownAfter := v.processorTime()
	if err := errors.Join(err, unknownBefore, unknownAfter); err != nil {
		return err
	}
	warm, err := v.open(21, "", `id="cached"`)
	if err != nil {
		return err
	}
	b.target(len(v.page) <= 300_000 && cold[0] <= 5*time.Second && warm.median() <= 200*time.Millisecond,
		"%s's first page of %d repositories: %d KB, %s cold with the sign-in (%s of processor time), then %s with its age (targets 300, 5 s and 200 ms)",
		v.who, consoleFleet, len(v.page)/1000, ms(cold[0]), ms(after-before), ms(warm.median()))
	return nil
}

func (b *bench) ownControl(v *viewer, repo *sandbox.Repo) error {
	if _, err := b.remotely(v, "pause", "--repo", repo.Name, "--for=1h", "--reason=drill"); err != nil {
		return err
	}
	took, err := v.open(1, "?health=paused", "1 found")
	if err == nil {
		b.target(bytes.Contains(v.page, []byte(`id="cached"`)), "the cached page shows a pause at once, in %s", ms(took[0]))
	}
	return err
}

// otherPages have no target but the memory.
func (b *bench) otherPages(v *viewer) error {
	var times []string
	for _, page := range [][2]string{
		{"?sort=-cost&page=200", "9,951 to 10,000"}, {"pool?name=llm", wholeFleet}, {"log", "drill"}, {"spend", wholeFleet}, {"spend.csv", "acme/repo-9999-"},
	} {
		took, err := v.open(1, page[0], page[1])
		if err != nil {
			return err
		}
		times = append(times, page[0]+" "+ms(took[0]))
	}
	took, err := repeat(1, func() error {
		out, err := b.remotely(v, "status", "--html", filepath.Join(b.dir, "fleet.html"))
		if err == nil && !bytes.Contains(out, []byte("clocks in 10")) {
			err = fmt.Errorf("status left clocks out: %s", out)
		}
		return err
	})
	if err != nil {
		return err
	}
	peak, err := v.peakMB()
	if err == nil {
		b.target(peak < memoryCapMB, "after %s, and a remote status --html %s, serve has peaked at %.0f MB (target %d)", strings.Join(times, ", "), ms(took[0]), peak, memoryCapMB)
	}
	return err
}

func (b *bench) jobPage(database string) error {
	db, err := sqlite.Open(database)
	if err != nil {
		return err
	}
	defer db.Close()
	counted := &listingStore{Store: db}
	r, err := rig.Start(rig.Options{Store: counted, Start: time.Now(), Console: console.Beside})
	if err != nil {
		return err
	}
	defer r.Close()
	answer, err := r.Decide(r.GitHub.AddRepo("acme/looked-at").Start(sandbox.Spec{}), rig.Fields{"job": "audit"})
	if err != nil {
		return err
	}
	r.GitHub.People().AtBrowser(r.Operator)
	jar, _ := cookiejar.New(nil)
	counted.reads = nil
	if _, err := fetch(&http.Client{Jar: jar}, answer.DetailsURL); err != nil {
		return err
	}
	b.target(len(counted.reads) <= 4 && !slices.Contains(counted.reads, ""), "a job's page reads %q (target 4 round trips, and no scan)", counted.reads)
	return nil
}

// listingStore notes the partition of each read, which is empty for a scan.
type listingStore struct {
	store.Store
	reads []string
}

func (s *listingStore) Get(ctx context.Context, key store.Key) (store.Document, error) {
	s.reads = append(s.reads, key.Partition)
	return s.Store.Get(ctx, key)
}

func (s *listingStore) List(ctx context.Context, partition string) iter.Seq2[store.Document, error] {
	s.reads = append(s.reads, partition)
	return s.Store.List(ctx, partition)
}

func fetch(browser *http.Client, address string) ([]byte, error) {
	response, err := browser.Get(address) //nolint:noctx // A benchmark is ended by its user.
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s gave %s", address, response.Status)
	}
	return io.ReadAll(response.Body)
}

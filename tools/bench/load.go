package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"duegate/core"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

const (
	loadTicks   = 10_000
	loadClients = 16
	loadTimeout = 2 * time.Minute
)

func wantCode(client rig.Client, token string, body []byte, code core.Code) error {
	reply, err := client.Send(http.MethodPost, "/v1/decide", token, body)
	if err == nil && (!bytes.Contains(reply.Body, []byte(`"code":"`+code+`"`)) || !bytes.Contains(reply.Body, []byte(`"degraded":false`))) {
		err = fmt.Errorf("want %s, got %d %s", code, reply.Status, reply.Body)
	}
	return err
}

// tick is one run's ask and its delivery.
type tick struct {
	run             *sandbox.Run
	token           string
	forced          bool
	decide, deliver samples
}

// planTicks signs every token beforehand. Beside every tenth tick a forced run races for the same record.
func planTicks(repos []*sandbox.Repo) (ticks []*tick) {
	for i := range loadTicks {
		for _, forced := range []bool{false, true} {
			if !forced || i%10 == 0 {
				run := repos[i%len(repos)].Start(sandbox.Spec{})
				ticks = append(ticks, &tick{run: run, token: run.TokenWith(rig.Fields{"exp": time.Now().Add(time.Hour).Unix()}), forced: forced})
			}
		}
	}
	return ticks
}

func (t *tick) play(s *server) error {
	fields, code, job := maps.Clone(weekly), core.NotDue, skipped
	if t.forced {
		fields["force"], code, job = true, core.Bypassed, audited
	}
	body, _ := json.Marshal(fields)
	if err := t.decide.time(func() error { return wantCode(s.Client, t.token, body, code) }); err != nil {
		return err
	}
	t.run.Finish(job)
	return t.deliver.time(func() error { return s.Deliver(t.run) })
}

func (b *bench) load() error {
	s, err := newSteady(nil)
	if err != nil {
		return err
	}
	defer s.Close()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	s.keepRealTime(ctx)
	for _, size := range []int{1000, 10_000} {
		if err := b.loadFleet(s, size); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) loadFleet(s *steady, size int) error {
	database := b.database(fmt.Sprint("load-", size))
	repos, err := s.replicate(database, size)
	if err != nil {
		return err
	}
	ticks := planTicks(repos)
	server, err := b.serve(s.GitHub, database)
	if err != nil {
		return err
	}
	defer server.stop()

	ctx, cancel := context.WithTimeout(context.Background(), loadTimeout)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(loadClients)
	began := time.Now()
	for _, t := range ticks {
		group.Go(func() error {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return t.play(server)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	took := time.Since(began)
	peak, err := server.peakMB()
	if err != nil {
		return err
	}
	var decides, deliveries samples
	for _, t := range ticks {
		decides, deliveries = append(decides, t.decide...), append(deliveries, t.deliver...)
	}
	lost, err := b.lostWrites(database, repos, ticks, began)
	if err != nil || lost > 0 {
		return errors.Join(err, fmt.Errorf("%d writes were lost", lost))
	}
	b.target(peak < memoryCapMB, "%d repositories: %d requests with no error and no lost write, %.0f a second, peaking at %.0f MB",
		size, 2*len(ticks), float64(2*len(ticks))/took.Seconds(), peak)
	fmt.Printf("         decide: median %s, 99th percentile %s; delivery: %s, %s\n",
		ms(decides.median()), ms(decides.percentile(99)), ms(deliveries.median()), ms(deliveries.percentile(99)))
	return nil
}

// lostWrites finds a lost ask by the jobs read that its delivery then costs, and a lost delivery by an old anchor.
func (b *bench) lostWrites(database string, repos []*sandbox.Repo, ticks []*tick, began time.Time) (lost int, err error) {
	out, err := b.status(database)
	var status struct{ Clocks []core.Status }
	if err == nil {
		err = json.Unmarshal(out, &status)
	}
	if err != nil {
		return 0, err
	}
	forced := map[string]int{}
	for _, t := range ticks {
		if t.forced {
			forced[t.run.Repo.Name]++
		}
	}
	for _, repo := range repos {
		if len(repo.TakeCalls()) != forced[repo.Name] {
			lost++
		}
	}
	for _, c := range status.Clocks {
		if c.LastAskedAt.Before(began.Truncate(time.Second)) || (forced[c.Repository] > 0) != (time.Since(*c.LastRunAt) < core.Day) {
			lost++
		}
	}
	return lost + len(repos) - len(status.Clocks), nil
}

// oversizedInput sends the worst bodies there are, many at once, to a server under the memory cap.
func (b *bench) oversizedInput() error {
	hub, err := sandbox.Start(time.Now)
	if err != nil {
		return err
	}
	defer hub.Close()
	s, err := b.serve(hub, b.database("abuse"))
	if err != nil {
		return err
	}
	defer s.stop()
	token := hub.AddRepo("acme/shop").Start(sandbox.Spec{}).Token()
	const mib = 1 << 20
	for _, c := range []struct {
		name, path, body string
		status           int
	}{
		{"just over 1 MiB", "/v1/decide", strings.Repeat(" ", mib+1), http.StatusRequestEntityTooLarge},
		{"nested a million deep", "/v1/decide", strings.Repeat("[", mib), http.StatusBadRequest},
		{"340,000 objects", "/v1/select", `{"candidates": [` + strings.Repeat("{},", 340_000) + `{}]}`, http.StatusBadRequest},
		{"500,000 items in a string", "/v1/select", `{"candidates": "` + strings.Repeat("a,", 500_000) + `"}`, http.StatusBadRequest},
		{"an unsigned delivery of 5 MiB", "/v1/webhook", strings.Repeat("[", 5*mib), http.StatusUnauthorized},
	} {
		body, took := []byte(c.body), make([]samples, loadClients)
		var group errgroup.Group
		for i := range took {
			group.Go(func() (err error) {
				took[i], err = repeat(5, func() error {
					reply, err := s.Send(http.MethodPost, c.path, token, body)
					if err == nil && reply.Status != c.status {
						err = fmt.Errorf("got %d %s", reply.Status, reply.Body)
					}
					return err
				})
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		fmt.Printf("         %s, %d at once: %d in a median of %s\n", c.name, loadClients, c.status, ms(slices.Concat(took...).median()))
	}
	peak, err := s.peakMB()
	b.target(peak < memoryCapMB, "peaking at %.0f MB (target %d)", peak, memoryCapMB)
	return err
}

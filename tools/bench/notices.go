package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"duegate/internal/notices/notice"
	"duegate/internal/sandbox"
	"duegate/internal/sandbox/rig"
)

// notices times the first sweep of a fleet in which one repository in ten is failing, with Slack and a webhook to tell.
func (b *bench) notices() error {
	sizes := []int{1000, 10_000}
	fleets, s, err := b.failingFleets(sizes)
	if err != nil {
		return err
	}
	defer s.Close()
	var posts, notices atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event struct{ Data struct{ Notices []struct{} } }
		_ = json.NewDecoder(r.Body).Decode(&event) // The count shows a body that is not JSON.
		if posts.Add(1); r.ContentLength > notice.LargestBatch {
			return // The count shows that too.
		}
		notices.Add(int64(len(event.Data.Notices)))
	}))
	defer receiver.Close()
	notify := fmt.Sprintf(`DUEGATE_NOTIFY=[{"kind": "slack", "url": %q, "healths": ["failing"]},
		{"kind": "webhook", "url": %[1]q, "healths": ["failing"], "secret": "whsec_%s"}]`, receiver.URL, strings.Repeat("A", 32))

	sweeps, peaks := make([]samples, len(sizes)), make([]float64, len(sizes))
	for range 7 {
		for i, size := range sizes {
			// Each round needs a fleet of which nothing has been told.
			fresh := filepath.Join(b.dir, "fresh")
			if err := errors.Join(os.RemoveAll(fresh), os.CopyFS(fresh, os.DirFS(fleets[i]))); err != nil {
				return err
			}
			server, err := b.serve(s.GitHub, filepath.Join(fresh, fleetFile), notify)
			if err != nil {
				return err
			}
			mb, err := server.peakMB()
			server.stop()
			if posted, told := posts.Swap(0), int(notices.Swap(0)); err != nil || told != size/10 || server.swept != size-told {
				return errors.Join(err, fmt.Errorf("of %d clocks, %d were well and %d were told of, in %d posts", size, server.swept, told, posted))
			}
			sweeps[i], peaks[i] = append(sweeps[i], server.sweep), max(peaks[i], mb)
		}
	}
	for i, size := range sizes {
		b.target(peaks[i] < memoryCapMB, "%d repositories, %d to tell of: the sweep %s, peaking at %.0f MB (target %d)",
			size, size/10, ms(sweeps[i].median()), peaks[i], memoryCapMB)
	}
	b.growth("a sweep with notices", sweeps)
	return nil
}

const fleetFile = "fleet.db"

// failingFleets returns a folder for each size, with its database.
func (b *bench) failingFleets(sizes []int) (folders []string, s *steady, err error) {
	if s, err = newSteady(nil); err != nil {
		return nil, nil, err
	}
	addTenths := func(tenths int) (err error) {
		for i := 0; i < len(sizes) && err == nil; i++ {
			_, err = s.replicate(filepath.Join(folders[i], fleetFile), sizes[i]*tenths/10)
		}
		return err
	}
	for _, size := range sizes {
		folders = append(folders, filepath.Join(b.dir, fmt.Sprint("failing-", size)))
		err = errors.Join(err, os.Mkdir(folders[len(folders)-1], 0o700))
	}
	err = errors.Join(err, addTenths(9))
	run, forced := s.repo.Start(sandbox.Spec{}), rig.Fields{"force": true}
	maps.Copy(forced, weekly)
	_, refused := s.Decide(run, forced)
	failed := sandbox.Job("finder", "failure", sandbox.Step("Run finder", "failure"))
	if err = errors.Join(err, refused, s.Deliver(run.Finish(failed)), addTenths(1)); err != nil {
		s.Close()
	}
	return folders, s, err
}

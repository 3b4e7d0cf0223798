package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"duegate/core/money"
	"duegate/internal/sandbox"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

const longestReport = 5 * time.Second

// report times `duegate report --json` on fleets whose every repository has as many months of books as are kept.
func (b *bench) report() error {
	sizes := []int{1000, 10_000}
	month, err := b.fleetsWithBooks("report-", sizes)
	if err != nil {
		return err
	}
	took, processor, peaks := make([]samples, 2), make([]samples, 2), make([]float64, 2)
	for range 5 {
		for i, size := range sizes {
			command := exec.Command(b.duegate, "report", "--json", "--month", month.String())
			command.Env = environment(map[string]string{"DUEGATE_DB": b.database(fmt.Sprint("report-", size))})
			var out bytes.Buffer
			command.Stdout = &out
			err := took[i].time(func() error {
				peak, err := runForPeakMB(command)
				peaks[i] = max(peaks[i], peak)
				return err
			})
			if err != nil {
				return err
			}
			var report struct{ Workflows []money.Figures }
			if err := json.Unmarshal(out.Bytes(), &report); err != nil || len(report.Workflows) != size || report.Workflows[size-1].Dollars == 0 {
				return errors.Join(err, fmt.Errorf("the report has %d of %d workflows, or one that cost nothing", len(report.Workflows), size))
			}
			state := command.ProcessState
			processor[i] = append(processor[i], state.UserTime()+state.SystemTime())
		}
	}
	for i, size := range sizes {
		b.target(took[i].median() <= longestReport && peaks[i] <= memoryCapMB, "a report on %d repositories: %s (%s of processor time), peaking at %.0f MB (targets %s and %d)",
			size, ms(took[i].median()), ms(processor[i].median()), peaks[i], longestReport, memoryCapMB)
	}
	b.growth("a report", took)
	return nil
}

// fleetsWithBooks makes a database for each size, named by the prefix and the size. It returns the books' newest month.
func (b *bench) fleetsWithBooks(prefix string, sizes []int) (money.Month, error) {
	s, err := newSteady(nil)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	month := money.MonthOf(time.Now()) - 1
	for _, size := range sizes {
		database := b.database(fmt.Sprint(prefix, size))
		repos, err := s.replicate(database, size)
		if err := errors.Join(err, s.replicateBook(database, repos, month, month)); err != nil {
			return 0, err
		}
	}
	return month, nil
}

// replicateBook gives each repository the steady one's book of a whole month, for the newest month and every one kept before it.
func (s *steady) replicateBook(database string, repos []*sandbox.Repo, month, newest money.Month) error {
	ctx := context.Background()
	keyOf := func(repo *sandbox.Repo, month money.Month) store.Key {
		return store.Key{Partition: fmt.Sprint("books/", repo.ID), Name: month.String() + "/" + sandbox.DefaultFile}
	}
	template, err := s.Handler.Service.Store.Get(ctx, keyOf(s.repo, month))
	if err != nil {
		return err
	}
	db, err := sqlite.Open(database)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, repo := range repos {
		var writes []store.Write
		for age := range money.Month(money.KeptMonths) {
			writes = append(writes, store.Write{Document: store.Document{Key: keyOf(repo, newest-age), Format: template.Format, Body: template.Body}})
		}
		if err := db.Commit(ctx, writes...); err != nil {
			return err
		}
	}
	return nil
}

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"duegate/core/money"
)

// transfer times `duegate export` and `duegate import` on the fleets of the report.
func (b *bench) transfer() error {
	sizes := []int{1000, 10_000}
	if _, err := b.fleetsWithBooks("transfer-", sizes); err != nil {
		return err
	}
	file, copied := filepath.Join(b.dir, "fleet.export"), b.database("imported")
	steps := []struct {
		args            []string
		took, processor [2]samples
		peaks           [2]float64
	}{{args: []string{"export", "--out", file}}, {args: []string{"import", file}}}
	for range 3 {
		for i, size := range sizes {
			for n, database := range []string{b.database(fmt.Sprint("transfer-", size)), copied} {
				step, out := &steps[n], &bytes.Buffer{}
				command := exec.Command(b.duegate, step.args...)
				command.Env, command.Stdout = environment(map[string]string{"DUEGATE_DB": database}), out
				err := step.took[i].time(func() error {
					peak, err := runForPeakMB(command)
					step.peaks[i] = max(step.peaks[i], peak)
					return err
				})
				if want := fmt.Sprintf(" %d documents", size*(1+money.KeptMonths)); err != nil || !bytes.Contains(out.Bytes(), []byte(want)) {
					return errors.Join(err, fmt.Errorf("%s should have moved%s: %s", step.args[0], want, out))
				}
				step.processor[i] = append(step.processor[i], command.ProcessState.UserTime()+command.ProcessState.SystemTime())
			}
			if err := errors.Join(os.Remove(file), os.Remove(copied)); err != nil {
				return err
			}
		}
	}
	for _, step := range steps {
		for i, size := range sizes {
			b.target(step.peaks[i] < memoryCapMB, "an %s of %d repositories with their books: %s (%s of processor time), peaking at %.0f MB (target %d)",
				step.args[0], size, ms(step.took[i].median()), ms(step.processor[i].median()), step.peaks[i], memoryCapMB)
		}
		b.growth("an "+step.args[0], step.took[:])
	}
	return nil
}

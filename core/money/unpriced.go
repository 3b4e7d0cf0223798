package money

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// mostLabels bounds the kinds of runner with no price that a book tells apart.
const mostLabels = 8

// Unpriced is the minutes on one kind of runner that had no price. Scheduled are those of them in scheduled tries.
type Unpriced struct {
	Labels    string `cbor:"1,keyasint"`
	Minutes   int64  `cbor:"2,keyasint,omitzero"`
	Scheduled int64  `cbor:"3,keyasint,omitzero"`
}

// JoinLabels names a kind of runner.
func JoinLabels(labels []string) string {
	return fmt.Sprintf("%.100s", strings.ToValidUTF8(strings.Join(labels, ","), "?"))
}

// AddJob enters a job that has ended.
func (e *Entry) AddJob(job Job, labels []string) {
	if job.Cost.UnpricedMinutes > 0 {
		job.Labels = JoinLabels(labels)
		e.Unpriced = someLabels(e.Unpriced, []string{job.Labels})
	}
	e.Jobs = append(e.Jobs, job)
}

func someLabels(a, b []string) []string {
	all := distinct(a, b)
	return all[:min(len(all), mostLabels)]
}

func (e *Entry) unpriced() (all []Unpriced) {
	for _, job := range e.Jobs {
		one := Unpriced{Labels: job.Labels, Minutes: job.Cost.UnpricedMinutes}
		if len(e.Unpriced) == 1 { // Format 1 kept labels only by the attempt.
			one.Labels = e.Unpriced[0]
		}
		if e.triedOnSchedule() {
			one.Scheduled = one.Minutes
		}
		if one.Minutes > 0 {
			all = append(all, one)
		}
	}
	return all
}

func addUnpriced(a, b []Unpriced) []Unpriced {
	all := union(a, b, func(x, y Unpriced) int { return cmp.Compare(x.Labels, y.Labels) }, func(x, y Unpriced) Unpriced {
		return Unpriced{x.Labels, x.Minutes + y.Minutes, x.Scheduled + y.Scheduled}
	})
	return all[:min(len(all), mostLabels)]
}

// Priced is the month with these prices for the minutes that had none.
func (s Summary) Priced(prices Prices) Summary {
	kinds := s.ByLabels
	if len(s.Unpriced) == 1 { // Format 1 kept only the labels, which is enough if there is one kind.
		kinds = addUnpriced(kinds, []Unpriced{{Labels: s.Unpriced[0]}})
		kinds[len(kinds)-1].Minutes += s.Sums.Runner.UnpricedMinutes - minutesOf(kinds)
	}
	for _, kind := range kinds {
		if minute, known := prices.Minute(strings.Split(kind.Labels, ","), false); known {
			s.Sums.Runner = s.Sums.Runner.Plus(Cost{UnpricedMinutes: -kind.Minutes, Dollars: minute * Amount(kind.Minutes)})
			s.Sums.Scheduled.Dollars += minute * Amount(kind.Scheduled)
			s.Unpriced = slices.DeleteFunc(slices.Clone(s.Unpriced), func(labels string) bool { return labels == kind.Labels })
		}
	}
	return s
}

func minutesOf(kinds []Unpriced) (minutes int64) {
	for _, kind := range kinds {
		minutes += kind.Minutes
	}
	return minutes
}

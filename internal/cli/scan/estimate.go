package scan

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"duegate/core/evidence"
	"duegate/internal/history"
)

const mostSamples = 5

// tick is a scheduled run, with the sample that stands for it.
type tick struct {
	evidence.Run
	*sample
}

// group is some ticks that lasted about as long, the shortest first.
type group []*tick

// estimate gives each run a sample. Taking any five would misjudge a workflow that skips six nights in seven, so the runs
// are grouped by their length, which the listing gives for nothing, and a typical one is read from each group.
//
// A group whose sample cannot be read borrows the nearest, in proportion to its length. With none at all, there are no ticks.
func estimate(runs []evidence.Run, read func(evidence.Run) (sample, error)) (ticks []tick, fault error) {
	ticks = make([]tick, len(runs))
	all := make(group, len(runs))
	for i, run := range runs {
		ticks[i].Run, all[i] = run, &ticks[i]
	}
	slices.SortStableFunc(all, func(a, b *tick) int { return cmp.Compare(a.size(), b.size()) })
	groups := divide(all)
	var sampled group
	// The longest come first, since they matter most if the rest cannot be read.
	for _, g := range slices.Backward(groups) {
		typical := g.typical()
		s, err := read(typical.Run)
		if err == nil {
			g.assign(&s)
			sampled = append(sampled, typical)
		} else if fault == nil || history.NotFound(fault) {
			fault = err
		}
		if errors.Is(err, errNoAnswer) {
			break
		}
	}
	if sampled == nil {
		return nil, fault
	}
	markMissingWork(sampled)
	for _, g := range groups {
		if g[0].sample == nil {
			lender := sampled.nearest(g.mean())
			g.assign(lender.scaled(g.typical().minutes() / lender.minutes()))
		}
	}
	if history.NotFound(fault) {
		return ticks, nil // A run was deleted after it was listed.
	}
	return ticks, fault
}

// length is that of the latest attempt, with its waits.
func length(run evidence.Run) time.Duration {
	return max(run.UpdatedAt.Sub(cmp.Or(run.StartedAt, run.CreatedAt)), 0)
}

func (t *tick) minutes() float64 {
	return max(math.Ceil(length(t.Run).Minutes()), 1) * float64(max(t.Attempt, 1))
}

// size is the scale on which runs are alike. The root keeps a few that waited a day for a runner from taking every sample.
func (t *tick) size() float64 { return math.Sqrt(t.minutes()) }

// divide cuts, again and again, where that makes the groups most alike. Once all are alike it halves the largest.
func divide(all group) []group {
	groups := []group{all}
	for len(groups) < min(mostSamples, len(all)) {
		var chosen, chosenAt int
		bestGain := -1.0
		for i, g := range groups {
			if at, gain := g.bestCut(); at > 0 && (gain > bestGain || gain == bestGain && len(g) > len(groups[chosen])) {
				chosen, chosenAt, bestGain = i, at, gain
			}
		}
		groups = slices.Replace(groups, chosen, chosen+1, groups[chosen][:chosenAt], groups[chosen][chosenAt:])
	}
	return groups
}

// bestCut finds the cut that takes the most off the group's squared error. At is zero for a group of one.
func (g group) bestCut() (at int, gain float64) {
	at, mean, below := len(g)/2, g.mean(), 0.0
	for i := 1; i < len(g); i++ {
		below += g[i-1].size() - mean
		if cut := below * below * float64(len(g)) / float64(i*(len(g)-i)); cut > gain && g[i].size() != g[i-1].size() {
			at, gain = i, cut
		}
	}
	return at, gain
}

func (g group) mean() (mean float64) {
	for _, t := range g {
		mean += t.size() / float64(len(g))
	}
	return mean
}

// typical avoids a re-run, whose earlier attempts cost more than its length shows.
func (g group) typical() *tick {
	if once := slices.DeleteFunc(slices.Clone(g), func(t *tick) bool { return t.Attempt > 1 }); len(once) > 0 {
		return once.nearest(g.mean())
	}
	return g.nearest(g.mean())
}

func (g group) nearest(size float64) *tick {
	return slices.MinFunc(g, func(a, b *tick) int { return cmp.Compare(math.Abs(a.size()-size), math.Abs(b.size()-size)) })
}

func (g group) assign(s *sample) {
	for _, t := range g {
		t.sample = s
	}
}

package simulation

import (
	"slices"
	"strings"
)

const ruleResult = "wrong result"

func (v verdict) result() string {
	if v.LastResult == nil {
		return ""
	}
	return *v.LastResult
}

// checkResult holds an answer to telling how the cron's work last went.
func (v verdict) checkResult() {
	told := v.newestOf(v.LastResultRunID, v.result())
	if (told == nil) != (v.LastResult == nil) {
		v.fail(ruleResult, "its last result, %s, is not that of the cron's work in the run that it names", v.result())
		return
	}
	if green := v.newestOf(v.LastSuccessRunID, success); (green == nil) != (v.LastSuccessSHA == nil) || green != nil && green.run.sha != *v.LastSuccessSHA {
		v.fail(ruleResult, "its last success is no whole success of the cron's work on that commit")
	}
	if v.result() == failure && !v.ShouldRun {
		v.require(strings.Contains(v.Reason, " red"), ruleResult, "its reason does not say that the work is red")
	}
	for _, d := range slices.Backward(v.deeds) {
		if told != nil && d.start <= told.start {
			break
		}
		result := v.resultOf(d)
		if result != "" && d.run != v.asker.run && !d.illusion && (told == nil || v.inOrder(told, d)) && v.mustHaveSeen(d) {
			v.fail(ruleResult, "it reports %q, and %v has since ended in %s", v.result(), d.attempt, result)
		}
	}
}

// resultOf is empty for a deed that says nothing yet of how the work stands.
func (v verdict) resultOf(d *deed) string {
	switch {
	case d.failedAt < v.since:
		return failure
	case !d.failed() && d.endedAt < v.since && !v.mayBePartial(d):
		return success
	}
	return ""
}

// newestOf is the newest deed of a run that had a result.
func (v verdict) newestOf(id *int64, result string) *deed {
	for _, d := range slices.Backward(v.deeds) {
		if id == nil || d.run.id != *id || !v.mayCount(d) {
			continue
		}
		if result == failure && d.failedAt <= v.now || result == success && !d.failed() && d.endedAt <= v.now && !v.wronglyWhole(d) {
			return d
		}
	}
	return nil
}

// wronglyWhole tells whether the store shows that a deed ran only some of the legs.
func (v verdict) wronglyWhole(d *deed) bool {
	return v.knownPartial(d) && !v.excused(legsInDoubt, v.asker.number > 1)
}

// mustHaveSeen tells whether the answer had a deed's end to go by. An answer of "run" has looked, and so has a skip that
// rests on that very deed.
func (v verdict) mustHaveSeen(d *deed) bool {
	looked := v.Code == "due" || v.Code == "first_run" || v.skips() && v.citedDeed() == d && v.looks()
	// A small record keeps only the newest whole success, and which is whole may change with the interval.
	if v.excused(smallRecord, v.bounds.RecordBytes != 0 && !d.failed() && len(d.spent) < v.legs && d != v.deeds[len(v.deeds)-1]) {
		return false
	}
	// A run that was read before its clock was dropped is not read again, even if its webhook is repeated.
	return (looked && v.lookFinds(d) || v.known(d)) && !v.excused(tidiedAway, d.start < v.tidied && (d.done < v.tidied || !v.wasStored(d)))
}

// redLately tells whether the newest success follows a red, and has not stood for three days.
func (k dossier) redLately() (lately, sure bool) {
	var results []*deed
	for _, d := range slices.Backward(k.deeds) {
		switch {
		case len(results) == 2 && d.longBefore(results[1]):
			return k.relapseMayFollow(results)
		case !k.mayCount(d):
		case len(results) > 0 && !k.inOrder(d, results[len(results)-1]):
			return false, false
		case len(results) == 2, d.failedAt > k.now && d.endedAt > k.now:
		case !k.known(d) || !d.failed() && k.mayBePartial(d) != k.knownPartial(d):
			return false, false
		case d.failed() || !k.knownPartial(d):
			results = append(results, d)
		}
	}
	return k.relapseMayFollow(results)
}

func (k dossier) relapseMayFollow(results []*deed) (may, sure bool) {
	const trustedAfter = 3 * day
	if len(results) < 2 || !results[1].failed() {
		return false, true
	}
	young, surelyYoung := k.now-results[0].lastStart < trustedAfter, k.now-results[0].start+blur < trustedAfter
	return surelyYoung, !k.excused(overlapping, young != surelyYoung)
}

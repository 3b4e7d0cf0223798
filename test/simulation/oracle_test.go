package simulation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"duegate/core"
	"duegate/core/evidence"
)

// The rules that the oracle holds the service to.
const (
	ruleSkip        = "silent skip"
	ruleReason      = "false reason"
	ruleTwice       = "paid twice"
	ruleExclusive   = "two holders"
	ruleBack        = "clock moved back"
	rulePool        = "pool overdrawn"
	ruleHeld        = "ran while held"
	ruleBounded     = "unbounded state"
	ruleWaste       = "wasted call"
	ruleForgot      = "forgot too soon"
	ruleLoud        = "wrong warning"
	ruleFalsePass   = "false pass"
	ruleFalseAlarm  = "false alarm"
	ruleMissedAlarm = "missed alarm"
)

var runningCodes = []core.Code{"bypassed", "requested", "due", "first_run", "throttle_disabled", "history_unreadable", "history_incomplete"}

// hearing is the oracle's judgement of one ask. It uses core's answer types, and none of its functions.
type hearing struct {
	*repo
	call  *call
	asker *attempt
	asked []string
	peek  bool
}

// verdict is the part of a hearing that is about one scope.
type verdict struct {
	dossier
	core.Decision
	call  *call
	asker *attempt
	peek  bool
	// chosen counts the scopes that were selected, and those that would have been had there been time, or a pool to charge.
	chosen int
}

func (h *hearing) ledgerFor(scope string) *ledger {
	l := h.ledgerOf(clockName{h.gateBranch(h.asker.run), scope})
	h.lapse(l)
	return l
}

func (h *hearing) judge(answer core.Selection) {
	c := h.call
	if h.noteHeard(answer); c.crashed {
		return
	}
	defer h.asRead()()
	h.hold(func() { h.checkWhole(answer) })
	chosen := len(answer.Selected)
	for _, d := range answer.Decisions {
		if d.Code == "contended" || d.Code == "pool_spent" && h.poolShut(c, d) {
			chosen++
		}
	}
	for _, d := range answer.Decisions {
		v := verdict{dossier{h.repo, h.ledgerFor(d.Scope), c.began, c.lastRead == 0}, d, c, h.asker, h.peek, chosen}
		if d.ShouldRun != slices.Contains(answer.Selected, d.Scope) {
			v.fail(ruleReason, "the selection is %q", answer.Selected)
		}
		v.noteRequestMet()
		v.count()
		code, result := h.hold(v.checkCode), h.hold(v.checkResult)
		if code && result {
			h.tally[decisionsTrue]++
		}
		if !h.peek {
			v.tell(&h.asker.gates[len(h.asker.gates)-1], result)
		}
		if c.stored {
			h.noteReply(v.ledger, d.Code)
			v.noteAnswer()
		}
	}
	if c.stored {
		h.noteAsk()
		h.hold(h.checkPool)
		h.watchRecord(&answer)
	}
}

// checkWhole judges what an answer says of all its scopes together.
func (h *hearing) checkWhole(answer core.Selection) {
	c, stores := h.call, h.stores(h.asker.run, h.peek)
	switch {
	case !c.stored && !answer.Degraded && (stores || c.storeFailed && !c.bookUnread && !c.waiterUnread):
		h.violate(ruleLoud, "%v was not told that the store failed", h.asker)
	case answer.Degraded && c.sound():
		h.violate(ruleLoud, "%v got a degraded answer with nothing wrong: %q", h.asker, answer.Warnings)
	case len(answer.Decisions) != len(h.asked) || len(answer.Selected) > h.limit:
		h.violate(ruleReason, "%v got %d decisions and the selection %q", h.asker, len(answer.Decisions), answer.Selected)
	case c.stored && !stores:
		h.violate(ruleBounded, "the ask of %v should have stored nothing", h.asker)
	case h.asker.mistyped && !warns(answer.Warnings, mistypedInterval):
		h.violate(ruleLoud, "%v was not told that its interval is mistyped", h.asker)
	}
}

func warns(warnings []string, word string) bool {
	return slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, word) })
}

func (v verdict) fail(rule, format string, args ...any) {
	v.violate(rule, "%s: %v was told %s about %q, but %s", v.name, v.asker, v.Code, v.Scope, fmt.Sprintf(format, args...))
}

func (v verdict) require(holds bool, rule, otherwise string) {
	if !holds {
		v.fail(rule, "%s", otherwise)
	}
}

// sound is false if a fault that the call met excuses it.
func (v verdict) sound() bool { return !v.excused(faultMet, !v.call.sound()) }

func (v verdict) count() {
	v.tally[decisions]++
	v.tally[event("answer "+v.Code)]++
	if v.result() == failure {
		v.tally[redsReported]++
	}
	switch {
	case v.skips():
		v.tally[skipsJudged]++
		if _, stands := v.overrideAt(v.call.lastRead); stands {
			v.tally[overriddenSkips]++
		}
	case v.Code == "backing_off" && v.backOff == 0:
		v.tally[dailyTries]++
	case v.Code == "due" && v.LastRunAt != nil && v.now < v.dueAfter(v.cited(), v.shortestInterval()):
		v.tally[mendsHeeded]++
	}
}

func (v verdict) skips() bool { return v.Code == "not_due" || v.Code == "idle" }

func (v verdict) checkCode() {
	v.require(v.ShouldRun == slices.Contains(runningCodes, v.Code), ruleSkip, "should_run does not fit that")
	if v.bypasses(v.asker.run, v.peek) {
		v.require(v.Code == "bypassed" || v.Code == "deferred" && v.chosen >= v.limit, ruleSkip, "it is a bypass")
		return
	}
	v.checkReads()
	v.checkForward()
	v.checkControls()
	v.checkCadence()
	if v.skips() || v.Code == "backing_off" || v.Code == "unproven" {
		v.require(!v.mustBeMended(v.asker.run), ruleSkip, "a run by hand has succeeded since it failed")
	}
	switch v.Code {
	case "not_due", "idle":
	case "backing_off":
		v.require(v.mayBackOff() && len(v.Warnings) > 0, ruleSkip, "there is not a recent row of failures and a warning")
	case "paused":
		v.require(v.paused(v.now, v.since), ruleReason, "no pause covers it")
	case "in_flight":
		v.require(v.rivalPromised() || v.rivalWorking(), ruleReason, "no other run holds a live grant or is at work")
	case "unproven":
		v.require(v.mayBrake() && len(v.Warnings) > 0, ruleReason, "there are not two recent unproven grants and a warning")
	case "pool_spent":
		v.checkNoRoom()
	case "contended":
		// A throttle stops the racers' writes too, so reading again after one shows nothing of them.
		raced := v.call.conflicted || slices.Contains(v.call.met, storeThrottles)
		v.require((v.pooled || raced) && v.call.timedOut && v.Degraded && !v.stateless, ruleReason, "there was time to store a grant")
	case "deferred":
		v.require(v.chosen >= v.limit, ruleReason, "the limit is not reached")
	case "requested", "due", "first_run", "throttle_disabled", "history_unreadable", "history_incomplete":
		v.require(v.unthrottled() == (v.Code == "throttle_disabled"), ruleReason, "that does not fit its interval")
		v.require(v.Code != "due" && v.Code != "first_run" || !v.sawStaleListing(), ruleLoud, "the listing was far behind")
		v.require(!strings.HasPrefix(string(v.Code), "history_") || !v.call.sound(), ruleReason, "GitHub showed everything")
		if v.checkCharged(); !v.excused(faultMet, v.call.storeFailed) {
			v.checkNothingHolds()
		}
	default:
		v.fail(ruleReason, "that code does not apply")
	}
}

func (v verdict) sawStaleListing() bool {
	return v.call.listed && v.asker.number == 1 && len(v.call.firstPage) > 0 && !slices.ContainsFunc(v.call.firstPage, func(r evidence.Run) bool {
		return r.ID == v.asker.run.id || r.UpdatedAt.After(wall(v.since-time.Hour-blur))
	})
}

// checkReads holds a look to leaving alone the ticks that were refused all that it asks about.
func (v verdict) checkReads() {
	if v.selects() || v.excused(faultMet, v.stateless || v.call.storeFailed) {
		return
	}
	for _, run := range v.call.jobsRead {
		last, stored := v.lastReply(run.attempts[0])
		if stored && run != v.asker.run && len(run.attempts) == 1 && v.keeps(last.span) && last.to < v.since && !v.everGranted(run) && !v.forgot(run) {
			v.fail(ruleWaste, "it read the jobs of run %d, which was refused", run.id)
		}
	}
}

func (v verdict) cited() instant {
	if v.LastRunAt == nil {
		return 0
	}
	return instant(v.LastRunAt.UnixNano())
}

// checkForward lets a clock move back only from a run that may have turned out to be partial.
func (v verdict) checkForward() {
	if v.cited() >= v.anchor || v.anchorRun == v.asker.run.id || v.excused(faultMet, v.stateless) || v.anchorSaid >= v.call.lastRead {
		return
	}
	for _, d := range v.deeds {
		// One that was seen half done turns partial when a yardstick is found, or an override lets an older one count.
		halfSeen := !v.surelyScheduled(d) && (v.anchorSaid < d.done || len(v.overrides.spells) > 0)
		if d.run.id == v.anchorRun && (v.mayBePartial(d) || d.illusion || v.excused(legsInDoubt, halfSeen)) {
			return
		}
	}
	v.fail(ruleBack, "its last run is %s, and was %s", show(v.cited()), show(v.anchor))
}

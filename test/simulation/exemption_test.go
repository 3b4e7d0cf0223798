package simulation

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// exemption is a reason to accept something other than what the user wanted. A value may hold several.
type exemption uint64

// Where either of two would do, the earlier is counted. docs/simulation.md says what each allows.
const (
	faultMet exemption = 1 << iota
	stillGoing
	unrecorded
	outOfSight
	underPause
	overlapping
	legsInDoubt
	unvouched
	onlyRefusals
	unheardGrant
	slowSkip
	slowSetUp
	hiddenYardstick
	nearExpiry
	oldGrant
	fewNotes
	smallRecord
	tidiedAway
	alarmInDoubt
	chargeInDoubt
	costInDoubt
	costSeeming
	costMeanwhile
	tickUnheard
	roomOverrun
	reportWithoutGrant
	sweepHurt
	sweepsOverlap
	changedInSweep
	replyUnheard
	closingGivenUp
	startUnsettled

	everyExemption exemption = 1<<iota - 1
)

var exemptionNames = map[exemption]string{
	faultMet: "fault met", stillGoing: "still going", unrecorded: "not recorded", outOfSight: "out of sight", underPause: "under a pause",
	overlapping: "overlapping runs", legsInDoubt: "legs in doubt", unvouched: "no grant stored", onlyRefusals: "only refusals stored",
	unheardGrant: "grant unheard", slowSkip: "slow skip", slowSetUp: "slow set-up", hiddenYardstick: "yardstick hidden",
	nearExpiry: "near expiry", oldGrant: "old grant", fewNotes: "few notes", smallRecord: "small record", alarmInDoubt: "alarm in doubt",
	chargeInDoubt: "charge in doubt", costInDoubt: "cost in doubt", reportWithoutGrant: "report with no grant", sweepHurt: "sweep hurt",
	sweepsOverlap: "two sweeps", changedInSweep: "changed in a sweep", replyUnheard: "reply unheard", closingGivenUp: "closing given up", startUnsettled: "starts unsettled",
	costSeeming: "seeming cost", costMeanwhile: "cost learnt meanwhile", tickUnheard: "tick unheard", roomOverrun: "room overrun",
	tidiedAway: "tidied away",
}

// each lists the exemptions of a set, earliest first.
func (set exemption) each() (all []exemption) {
	for e := exemption(1); e <= set; e <<= 1 {
		if set&e != 0 {
			all = append(all, e)
		}
	}
	return all
}

func (set exemption) String() string {
	var names []string
	for _, e := range set.each() {
		names = append(names, exemptionNames[e])
	}
	return strings.Join(names, ", ")
}

func (set exemption) event() event { return event("exempt: " + set.String()) }

// court runs the oracle's checks, and is the only way to let the product off.
type court struct {
	tally tally
	// violation is the first thing that the oracle found wrong.
	violation string
	// During a trial, allowed has the exemptions in force, and pleaded those that a check has asked for.
	inTrial          bool
	allowed, pleaded exemption
}

// excused tells whether an exemption applies and is in force. Outside a trial it always is, and is counted at once.
func (c *court) excused(e exemption, applies bool) bool {
	switch {
	case !applies:
		return false
	case !c.inTrial:
		c.tally[e.event()]++
		return true
	}
	c.pleaded |= e
	return c.allowed&e != 0
}

// trial runs a check with some exemptions in force, and returns what it found wrong.
func (c *court) trial(allowed exemption, check func()) (violation string, pleaded exemption) {
	before := *c
	c.violation, c.inTrial, c.allowed, c.pleaded = "", true, allowed, 0
	check()
	violation, pleaded, *c = c.violation, c.pleaded, before
	return violation, pleaded
}

// try holds a check to the truth. If that fails it allows the exemptions that apply, and counts those that were needed.
// The check may run several times, so it must change nothing.
func (c *court) try(check func()) (violation string, needed exemption) {
	violation, pleaded := c.trial(0, check)
	for violation != "" {
		if pleaded&^needed == 0 {
			return violation, 0
		}
		needed |= pleaded
		violation, pleaded = c.trial(needed, check)
	}
	for _, e := range slices.Backward(needed.each()) {
		if needed == e {
			break
		}
		if violation, _ := c.trial(needed&^e, check); violation == "" {
			needed &^= e
		}
	}
	for _, e := range needed.each() {
		c.tally[e.event()]++
	}
	return "", needed
}

// failsAnyway tells whether no exemption saves a check.
func (c *court) failsAnyway(check func()) bool {
	violation, _ := c.trial(everyExemption, check)
	return violation != ""
}

// surely works out what the store must know, whatever may excuse it. It judges nothing, and so counts nothing.
func (c *court) surely(reckon func()) { c.trial(everyExemption, reckon) }

func (t tally) exemptions() (report string) {
	for _, e := range everyExemption.each() {
		report += fmt.Sprintf("\n%10d  %s", t[e.event()], e.event())
	}
	return report
}

func TestOnlyTheExemptionsThatACheckNeedsAreCounted(t *testing.T) {
	c := &court{tally: tally{}}
	failsUnless := func(passes func() bool) string {
		violation, _ := c.try(func() {
			if !passes() {
				c.violation = "wrong"
			}
		})
		return violation
	}
	failsUnless(func() bool { return !c.excused(oldGrant, true) })
	failsUnless(func() bool { return c.excused(fewNotes, true) || c.excused(faultMet, true) })
	failsUnless(func() bool { return c.excused(faultMet, true) && c.excused(slowSkip, true) })
	if failsUnless(func() bool { return c.excused(stillGoing, true) && c.excused(slowSkip, false) }) == "" {
		t.Error("an exemption that does not apply let a check off")
	}
	if len(c.tally) != 2 || c.tally[faultMet.event()] != 2 || c.tally[slowSkip.event()] != 1 {
		t.Errorf("it counted %v", c.tally)
	}
}

func TestEveryExemptionIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/simulation.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range everyExemption.each() {
		if e.String() == "" || !strings.Contains(string(page), "\n| "+e.String()+" |") {
			t.Errorf("docs/simulation.md has no row for exemption %#x, %q", uint64(e), e)
		}
	}
}

package core

import (
	"testing"
	"time"

	"duegate/core/evidence"
)

func TestOnlyTheKindOfWorkThatWasUntakenReopensARun(t *testing.T) {
	var whole, scoped, both scopeKinds
	whole.add("")
	scoped.add("api")
	for _, scope := range []string{"", "api", ""} {
		both.add(scope)
	}
	if !whole.has("") || whole.has("api") || scoped.has("") || !scoped.has("web") || both != (scopeKinds{true, true}) {
		t.Fatalf("the kinds are %v, %v and %v", whole, scoped, both)
	}
	if whole.add("api"); whole != both {
		t.Errorf("a second kind replaced the first: %v", whole)
	}
	for kept, kinds := range []scopeKinds{{Scoped: true}, {Whole: true}} {
		g := &gateState{Runs: []runNote{{Examined: 1, Untaken: scopeKinds{Whole: true}}, {Examined: 1, Untaken: scoped}}}
		if g.reopen(kinds); g.Runs[kept].Examined != 1 || g.Runs[1-kept].Examined != 0 {
			t.Errorf("%v left %+v", kinds, g.Runs)
		}
	}
}

func TestARunsNeighboursAreTheNearestOthersThatAsked(t *testing.T) {
	g := &gateState{}
	for _, id := range []int64{1, 2, 3, 3, 4, 5} {
		g.editNote(id, time.Time{}).Given = refusedAll * given(id%2)
	}
	if got := g.askersAround(3); got != (runSpan{1, 5}) || len(g.Runs) != 5 {
		t.Errorf("got %v among %+v", got, g.Runs)
	}
}

func TestTheEndOfARunIsNewsOnlyOnceAndOnlyIfItChangesSomething(t *testing.T) {
	short := evidence.Run{ID: 7, Attempt: 1, Status: "completed"}
	again := short
	again.Attempt = 2
	refused := runNote{ID: 7, Given: refusedAll, AskedIn: 1}
	examined := refused
	examined.Examined = 1
	for name, c := range map[string]struct {
		clock clock
		note  runNote
		run   evidence.Run
		want  bool
	}{
		"a grant is held":                {clock{Grants: []grant{{Run: 7}}}, runNote{}, short, true},
		"its grant has ended":            {clock{Grants: []grant{{Run: 7, State: ended}}}, runNote{}, short, false},
		"a skip shows obedience again":   {clock{refusals: refusals{IgnoredBy: 1}}, refused, short, true},
		"the job never ignored the gate": {clock{}, refused, short, false},
		"the skip is known":              {clock{refusals: refusals{IgnoredBy: 1}}, examined, short, false},
		"this attempt was not refused":   {clock{refusals: refusals{IgnoredBy: 1}}, refused, again, false},
	} {
		w := &Workflow{Gates: []*gateState{{Clocks: map[string]*clock{"": &c.clock}, Runs: []runNote{c.note}}}}
		if w.Awaits(c.run) != c.want {
			t.Errorf("%s: got %t", name, !c.want)
		}
	}
}

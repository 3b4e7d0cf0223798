package core_test

import (
	"slices"
	"testing"
	"time"

	"duegate/core"
)

func TestWhatAPauseCovers(t *testing.T) {
	shop := core.Pause{Repository: "acme/shop", RepositoryID: 1, Workflow: "audit.yml", Pool: "gpu"}
	for pause, want := range map[core.Pause]bool{
		{Repository: core.Everything}:                    true,
		{Repository: "ACME/shop"}:                        true,
		{Repository: "acme/old-name", RepositoryID: 1}:   true,
		{Repository: "acme/shop", RepositoryID: 2}:       false,
		{Repository: "acme/other"}:                       false,
		{Repository: "acme/shop", Workflow: "audit.yml"}: true,
		{Repository: "acme/shop", Workflow: "other.yml"}: false,
		{Pool: "gpu"}: true,
		{Pool: "llm"}: false,
	} {
		if pause.Covers(shop) != want {
			t.Errorf("%+v covers it: %t", pause, !want)
		}
	}
	if shop.Pool = ""; !shop.Covers(core.Pause{Repository: "acme/shop", Workflow: "audit.yml"}) {
		t.Error("a place that is known only by its name is not covered")
	}
}

func TestAPauseReplacesOnlyOneThatIsSurelyOfItsPlace(t *testing.T) {
	named, known := core.Pause{Repository: "acme/shop"}, core.Pause{Repository: "acme/shop", RepositoryID: 1}
	for _, c := range []struct {
		old, next core.Pause
		left      int
	}{
		{named, named, 1},
		{named, known, 1},
		{known, known, 1},
		{known, core.Pause{Repository: "acme/new-name", RepositoryID: 1}, 1},
		{known, named, 2},
		{known, core.Pause{Repository: "acme/shop", RepositoryID: 2}, 2},
		{named, core.Pause{Repository: "acme/other"}, 2},
		{named, core.Pause{Repository: "acme/shop", Workflow: "audit.yml"}, 2},
		{core.Pause{Pool: "gpu"}, core.Pause{Pool: "gpu"}, 1},
		{core.Pause{Pool: "gpu"}, core.Pause{Pool: "llm"}, 2},
	} {
		pauses := core.Pauses{}
		pauses.Set(c.old)
		if pauses.Set(c.next); len(pauses) != c.left {
			t.Errorf("%+v and then %+v left %v", c.old, c.next, pauses)
		}
	}
}

func TestTheLongestPauseHolds(t *testing.T) {
	pauses := core.Pauses{}
	pauses.Set(core.Pause{Repository: core.Everything, Until: noon.Add(2 * time.Hour)})
	pauses.Set(core.Pause{Repository: "acme/shop", Until: noon.Add(time.Hour)})
	if pause, _ := pauses.Over(core.Pause{Repository: "acme/shop"}, noon); pause.Repository != core.Everything {
		t.Errorf("got %+v", pause)
	}
}

func TestPausesAreAllKeptAndListedWithTheWholeFleetsFirst(t *testing.T) {
	want := []core.Pause{
		{Repository: core.Everything}, {Repository: core.Everything, Workflow: "audit.yml"},
		{Repository: "acme/shop"}, {Repository: "acme/web"}, {Pool: "cpu"}, {Pool: "gpu"}, {Pool: "llm"},
	}
	pauses := core.Pauses{}
	for _, pause := range slices.Backward(want) {
		pauses.Set(pause)
	}
	if got := pauses.Sorted(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
	for i, pause := range want {
		if pause.WholeFleet() != (i == 0) {
			t.Errorf("%+v is of the whole fleet: %t", pause, pause.WholeFleet())
		}
	}
}

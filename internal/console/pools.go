package console

import (
	"net/http"
	"slices"

	"duegate/core"
	"duegate/internal/dashboard"
	"duegate/internal/fleet"
	"duegate/internal/logbook"
)

type poolsView struct {
	dashboard.Page
	Age  string
	Held []heldBy
}

func (c *Console) poolsPage(v *visit) error {
	page, leave, err := v.overview(fleet.Selector{NoClocks: true})
	defer leave()
	if err != nil {
		return err
	}
	held := v.heldBy(slices.DeleteFunc(page.Pauses, func(pause core.Pause) bool { return pause.Pool == "" && !pause.WholeFleet() }))
	return v.show(http.StatusOK, "pools", "Pools", poolsView{page, v.ageOf(page), held})
}

type poolView struct {
	dashboard.Page
	Pool    dashboard.Pool
	Age     string
	Waiting []dashboard.Row
	// MoreWaiting counts those that are left out.
	MoreWaiting int
	Held        []heldBy
	Buttons     []link
	Table       table
	Viewer      fleet.Actor
}

func (c *Console) poolPage(v *visit) error {
	name := v.FormValue("name")
	page, leave, err := v.overview(fleet.Selector{Pool: name})
	defer leave()
	if err != nil {
		return err
	}
	pools := page.LinkedPools()
	i := slices.IndexFunc(pools, func(pool dashboard.Pool) bool { return pool.Name == name })
	if i < 0 {
		return errNotFound
	}
	view := poolView{Page: page, Pool: pools[i], Age: v.ageOf(page), Viewer: v.actor}
	view.Held = v.heldBy(slices.DeleteFunc(slices.Clone(page.Pauses), func(pause core.Pause) bool { return !pause.Covers(core.Pause{Pool: name}) }))
	if v.actor.Operator {
		view.Buttons = []link{{Text: "Pause this pool…", URL: v.formFor(logbook.Pause, "pool", name)}}
	}
	waiting := page.WaitingFor(name)
	view.MoreWaiting = max(len(waiting)-pageSize, 0)
	if view.Waiting, err = v.rowsOf(page, waiting[:len(waiting)-view.MoreWaiting]); err != nil {
		return err
	}
	if view.Table, err = v.tableOf(page, page.Outline()); err != nil {
		return err
	}
	return v.show(http.StatusOK, "pool", "The pool "+name, view)
}

// Package usecases wires the use cases to one store, one GitHub and one clock. The Lambdas, serve, the commands and the demo
// all run these, and differ only in what they give it.
package usecases

import (
	"context"

	"duegate/internal/books"
	"duegate/internal/config"
	"duegate/internal/fleet"
	"duegate/internal/gate"
	"duegate/internal/history"
	"duegate/internal/links"
	"duegate/internal/notices"
	"duegate/internal/notices/notice"
	"duegate/internal/records"
	"duegate/internal/timer"
)

// Set is what the use cases share.
type Set struct {
	records.DB
	History history.Reader
	// Dispatcher is nil unless starts are on.
	Dispatcher history.Dispatcher
	PoolOf     config.PoolOf
	// Console is where notices link to.
	Console links.Console
	// Destinations, if it is set, says whom the sweep tells.
	Destinations func(context.Context) ([]notice.Destination, error)
}

// Gate answers workflows, and learns from their runs.
func (s *Set) Gate() *gate.Service {
	return &gate.Service{DB: &s.DB, History: s.History, Dispatcher: s.Dispatcher, PoolOf: s.PoolOf}
}

// Books counts what is spent.
func (s *Set) Books() *books.Service { return &books.Service{DB: &s.DB} }

// Notices tells people.
func (s *Set) Notices() *notices.Service {
	return &notices.Service{DB: &s.DB, Destinations: s.Destinations, Console: s.Console}
}

// Timer starts workflows.
func (s *Set) Timer() *timer.Service {
	return &timer.Service{DB: &s.DB, History: s.History, Dispatcher: s.Dispatcher}
}

// Fleet is what an operator can see and do.
func (s *Set) Fleet() *fleet.Service {
	return &fleet.Service{DB: &s.DB, Books: s.Books(), Notices: s.Notices()}
}

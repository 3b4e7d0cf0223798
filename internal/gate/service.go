// Package gate holds the use cases that answer workflows: decide, select, verify and record. Each loads state, reads what
// core asks for, lets core decide, and commits.
package gate

import (
	"duegate/internal/config"
	"duegate/internal/history"
	"duegate/internal/records"
)

// Service answers workflows.
type Service struct {
	*records.DB
	History history.Reader
	// Dispatcher is nil unless starts are on.
	Dispatcher history.Dispatcher
	PoolOf     config.PoolOf
}

func (s *Service) budget(repo history.Repository) *history.Budget {
	return &history.Budget{Reader: s.History, Repository: repo, Sleep: s.Sleep}
}

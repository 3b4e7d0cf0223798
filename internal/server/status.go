package server

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/records"
	"duegate/internal/request"
)

type statusReply struct {
	Clocks     []core.Published `json:"clocks"`
	Unreadable []unreadable     `json:"unreadable"`
	// Next is the cursor of the next page, or nil on the last.
	Next *string `json:"next"`
}

type unreadable struct {
	Record string `json:"record"`
	Error  string `json:"error"`
}

func (h *Handler) status(ctx context.Context, x *exchange) (any, error) {
	claims, err := h.authenticate(ctx, x)
	if err != nil {
		return nil, err
	}
	query, err := request.Status(x.request.URL.Query())
	if err != nil {
		return nil, err
	}
	reply := statusReply{Clocks: []core.Published{}, Unreadable: []unreadable{}}
	var clocks []core.Status
	for report, err := range h.Service.Fleet().SurveyRepository(ctx, claims.RepositoryID) {
		if err != nil {
			return nil, refuse(http.StatusServiceUnavailable, "store_unavailable", "the store could not be read; the service's log has the cause").because(err)
		}
		if report.Fault != nil {
			reply.Unreadable = append(reply.Unreadable, unreadableOf(report))
		}
		clocks = append(clocks, report.Clocks...)
	}
	if query.Limit > 0 || query.After != "" {
		clocks, reply.Next = pageOf(clocks, query)
	}
	for _, clock := range clocks {
		clock.Repository = ""
		reply.Clocks = append(reply.Clocks, clock.Publish(query.Answers))
	}
	return reply, nil
}

func unreadableOf(report records.Report) unreadable {
	if errors.Is(report.Fault, records.ErrDamaged) {
		return unreadable{report.Key.Name, "the record is damaged: an operator can remove it with `duegate forget --damaged`"}
	}
	return unreadable{report.Key.Name, report.Fault.Error()}
}

// pageOf orders the clocks by a key that asks do not change, so that no page repeats or misses one.
func pageOf(clocks []core.Status, query request.StatusQuery) (page []core.Status, next *string) {
	type keyed struct {
		key   string
		clock core.Status
	}
	var rest []keyed
	for _, clock := range clocks {
		if key := keyOf(clock); key > query.After {
			rest = append(rest, keyed{key, clock})
		}
	}
	slices.SortFunc(rest, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	if query.Limit > 0 && len(rest) > query.Limit {
		rest = rest[:query.Limit]
		next = new(base64.RawURLEncoding.EncodeToString([]byte(rest[len(rest)-1].key)))
	}
	page = make([]core.Status, len(rest))
	for i, k := range rest {
		page[i] = k.clock
	}
	return page, next
}

// keyOf has a digest for the gate, whose lists of patterns could be too long for an address.
func keyOf(c core.Status) string {
	gate := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", strings.ToLower(c.Job), c.Step, c.Branch))
	return fmt.Sprintf("%s\x00%x\x00%s", c.Workflow, gate[:8], c.Scope)
}

//go:build integration

package forge

import (
	"cmp"
	"maps"
	"net/http"
	"strconv"
)

type pull struct {
	number                         int
	head, base, title, body, state string
}

func (p *pull) json() object {
	return object{"number": p.number, "state": p.state, "title": p.title, "body": p.body, "head": object{"ref": p.head}, "base": object{"ref": p.base}}
}

func (p *pull) edit(req request) {
	p.state = cmp.Or(req.body.State, p.state)
	p.title = *cmp.Or(req.body.Title, &p.title)
	p.body = *cmp.Or(req.body.Body, &p.body)
}

func (r *repo) openPull(head string) *pull {
	for _, p := range r.pulls {
		if p.head == head && p.state == "open" {
			return p
		}
	}
	return nil
}

func createPull(r *repo, req request) (int, any) {
	head, base := r.branches[req.body.Head], r.branches[req.body.Base]
	switch {
	case head == nil || base == nil:
		return refuse(http.StatusUnprocessableEntity, "Validation Failed: head or base is invalid")
	case maps.Equal(head.files, base.files):
		return refuse(http.StatusUnprocessableEntity, "No commits between "+req.body.Base+" and "+req.body.Head)
	case r.openPull(req.body.Head) != nil:
		return refuse(http.StatusUnprocessableEntity, "A pull request already exists for "+req.body.Head)
	}
	p := &pull{number: len(r.pulls) + 1, head: req.body.Head, base: req.body.Base, state: "open"}
	p.edit(req)
	r.pulls = append(r.pulls, p)
	return http.StatusCreated, p.json()
}

// editPull serves a read too, which is an edit of nothing.
func editPull(r *repo, req request) (int, any) {
	number, _ := strconv.Atoi(req.PathValue("number"))
	if number < 1 || number > len(r.pulls) {
		return notFound()
	}
	p := r.pulls[number-1]
	p.edit(req)
	return http.StatusOK, p.json()
}

// mergeBase is the newest commit that both have, or nil.
func mergeBase(a, b *commit) *commit {
	for ; a != nil; a = a.parent {
		for c := b; c != nil; c = c.parent {
			if c == a {
				return c
			}
		}
	}
	return nil
}

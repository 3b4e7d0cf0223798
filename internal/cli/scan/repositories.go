package scan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"duegate/internal/github"
	"duegate/internal/history"
)

// repositories finds those to scan, each once, and passes over the archived.
func (s *survey) repositories(ctx context.Context, query Query) []github.Repository {
	var found []github.Repository
	for _, owner := range query.Owners {
		owned, err := s.ofOwner(ctx, owner)
		switch {
		case err != nil:
			s.unread(owner+allRepositories, "the list of repositories", err)
		case len(owned) == 0:
			s.unread(owner+allRepositories, "the list of repositories", errNoneVisible)
		case !slices.ContainsFunc(owned, func(repository github.Repository) bool { return !repository.Public }):
			s.report.Notes = append(s.report.Notes, fmt.Sprintf("GitHub lists only public repositories of %s to this token. "+
				"If there are private ones, use a token that can see them, or name them with --repo.", owner))
		}
		found = append(found, owned...)
	}
	each(query.Repositories, func(name string) {
		var repository github.Repository
		if err := s.call(ctx, func(ctx context.Context) (err error) {
			repository, err = s.GitHub.Repository(ctx, name)
			return err
		}); err != nil {
			s.unread(name, "the repository", err)
			return
		}
		s.note(func(*Report) { found = append(found, repository) })
	})
	slices.SortFunc(found, func(a, b github.Repository) int { return strings.Compare(a.Name, b.Name) })
	found = slices.Compact(found)
	live := slices.DeleteFunc(found, func(repository github.Repository) bool { return repository.Archived })
	s.report.Archived = len(found) - len(live)
	return live
}

// ofOwner takes the owner for an organisation, and failing that for a person.
func (s *survey) ofOwner(ctx context.Context, owner string) ([]github.Repository, error) {
	found, err := s.list(ctx, github.OfOrganisation(owner))
	if len(found) > 0 || !history.NotFound(err) {
		return found, err
	}
	var holder string
	if err := s.call(ctx, func(ctx context.Context) (err error) {
		holder, err = s.GitHub.TokenHolder(ctx)
		return err
	}); err == nil && strings.EqualFold(holder, owner) {
		return s.list(ctx, github.OfTokenHolder())
	}
	return s.list(ctx, github.OfPerson(owner))
}

// list returns what it read before a fault, too.
func (s *survey) list(ctx context.Context, list github.RepositoryList) (all []github.Repository, err error) {
	for repositories, err := range pages(ctx, s.reader, func(ctx context.Context, page int) ([]github.Repository, bool, error) {
		return s.GitHub.ListRepositories(ctx, list, page)
	}) {
		if err != nil {
			return all, err
		}
		all = append(all, repositories...)
	}
	return all, nil
}

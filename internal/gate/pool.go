package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"duegate/core"
	"duegate/internal/request"
)

// choosePool gives the ask the pool that the operator has put its repository in, or else the one that it names.
func (s *Service) choosePool(repository string, ask core.Ask) (core.Ask, error) {
	if assigned, found := s.PoolOf.For(repository); found {
		if ask.Pool != "" && ask.Pool != assigned.Pool {
			ask.Warnings = append(slices.Clip(ask.Warnings),
				fmt.Sprintf("The service charges this repository to the pool %q, so the gate's `pool`, %q, is not used.", assigned.Pool, ask.Pool))
		}
		ask.Pool = assigned.Pool
	}
	if _, known := s.Pools[ask.Pool]; ask.Pool != "" && !known {
		return ask, &request.Error{Field: "pool", Cause: fmt.Errorf("%q is not one of this service's pools [%s]",
			ask.Pool, strings.Join(slices.Sorted(maps.Keys(s.Pools)), ", "))}
	}
	ask.PoolRules = s.Pools[ask.Pool]
	return ask, nil
}

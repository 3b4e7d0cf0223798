package times

import (
	"testing"
	"time"
)

func TestEarliestTakesZeroForNever(t *testing.T) {
	never, soon, late := time.Time{}, time.Unix(10, 0), time.Unix(20, 0)
	for _, c := range []struct{ a, b, want time.Time }{{soon, late, soon}, {late, never, late}, {never, never, never}} {
		if one, other := Earliest(c.a, c.b), Earliest(c.b, c.a); !one.Equal(c.want) || !other.Equal(c.want) {
			t.Errorf("of %s and %s it is %s, or %s", c.a, c.b, one, other)
		}
	}
}

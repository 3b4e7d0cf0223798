package rules

import "testing"

// Nothing here is forced, or slim.
func TestRules(t *testing.T) {
	t.Run("due (a+b)", func(t *testing.T) {
		if !due(7, false, false) || due(6, false, false) || due(7, false, true) {
			t.Fail()
		}
	})
	if fee("linux") != 1 || halvings(8) != 3 {
		t.Fail()
	}
}

package money

import "testing"

func TestABudgetThatIsUsedUpRefusesEvenFreeWork(t *testing.T) {
	for used, want := range map[Amount]bool{Dollar - Cent: true, Dollar: false, 2 * Dollar: false} {
		if got := (PoolUse{Pool: Pool{Budget: Dollar}, Dollars: used}).Admits(WaiterID{}, 0); got != want {
			t.Errorf("with %s of $1 used, admitted is %t", used, got)
		}
	}
}

func TestAJobThatIsRefusedAgainHasOnePlaceAndItsNewNeed(t *testing.T) {
	job := WaiterID{Workflow: "audit.yml"}
	use := PoolUse{}.Joined(Waiter{WaiterID: job, Needs: 8 * Dollar, Since: march}).Joined(Waiter{WaiterID: job, Needs: 5 * Dollar, Since: march.Add(day)})
	if len(use.Waiting) != 1 || use.Needed() != 5*Dollar || !use.Waiting[0].Since.Equal(march) {
		t.Errorf("the line is %+v", use.Waiting)
	}
}

func TestALineHasPlacesForAboutAThousandJobs(t *testing.T) {
	for waiting, place := range map[int]int{900: 901, 1100: 0} {
		var use PoolUse
		for i := range waiting {
			use.Waiting = append(use.Waiting, Waiter{WaiterID: WaiterID{RepositoryID: int64(i), Workflow: "audit.yml"}, Repository: "acme/shop", Job: "audit"})
		}
		job := WaiterID{Workflow: "new.yml"}
		if got := use.Joined(Waiter{WaiterID: job, Since: march}).PlaceOf(job); got != place {
			t.Errorf("behind %d jobs its place is %d, want %d", waiting, got, place)
		}
	}
}

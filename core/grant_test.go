package core

import "testing"

func TestAGrantsTransitions(t *testing.T) {
	proven := func(g *grant) { g.judge(finding{}) }
	doubted := func(g *grant) { g.judge(finding{doubt: doubtNoJob}) }
	type step = func(*grant)
	end, giveUp, spend := (*grant).end, func(g *grant) { g.giveUp(doubtUnreadable) }, (*grant).spend
	for name, c := range map[string]struct {
		steps []step
		state grantState
		doubt doubt
	}{
		"its run ends":                   {[]step{end}, ended, ""},
		"nothing shows its end":          {[]step{giveUp}, lapsed, doubtUnreadable},
		"it ends after it lapsed":        {[]step{giveUp, end}, unproven, doubtUnreadable},
		"its jobs cannot be read":        {[]step{end, giveUp}, unproven, doubtUnreadable},
		"its jobs show no work":          {[]step{end, proven, giveUp}, settled, ""},
		"its jobs show nothing":          {[]step{end, doubted}, unproven, doubtNoJob},
		"a leg is spent after it lapsed": {[]step{giveUp, spend}, held, ""},
		"it ends after a leg was spent":  {[]step{spend, end}, settled, ""},
		"a re-run does the work":         {[]step{doubted, spend}, settled, ""},
		"work outweighs a finding":       {[]step{spend, doubted}, settled, ""},
	} {
		var g grant
		for _, step := range c.steps {
			step(&g)
		}
		if g.State != c.state || g.Doubt != c.doubt {
			t.Errorf("%s: the state is %d with the doubt %q, want %d with %q", name, g.State, g.Doubt, c.state, c.doubt)
		}
	}
}

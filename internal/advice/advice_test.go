package advice

import (
	"strings"
	"testing"

	"duegate/core"
)

func TestAHintNamesTheCommandThatTouchesOnlyItsCause(t *testing.T) {
	for want, detail := range map[string]core.Detail{
		"`duegate resume` ends": {Pause: &core.Pause{Repository: core.Everything}},
		"`duegate resume --repo=acme/shop --workflow=audit.yml` ends": {Pause: &core.Pause{Repository: "acme/old", RepositoryID: 7, Workflow: "audit.yml"}},
		"`duegate resume --repo='acme/*'` ends":                       {Pause: &core.Pause{Repository: "acme/*"}},
		"`duegate resume --pool=llm` ends":                            {Pause: &core.Pause{Pool: "llm"}},
		"Check the webhook with `duegate doctor`.":                    {Advice: core.Advice{Text: "Check the webhook.", Remedy: core.RemedyCheckWebhook}},
		"Run: duegate forget --repo=acme/shop --workflow=audit.yml --job='-a b' --step='' --branch=main --scope=''": {
			Advice: core.Advice{Text: "Run:", Remedy: core.RemedyForget},
		},
	} {
		clock := core.Status{Repository: "acme/shop", Workflow: "audit.yml", ClockID: core.ClockID{Job: "-a b", Branch: "main"}, Detail: detail}
		if got := *Hint(clock); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
	if hint := Hint(core.Status{}); hint != nil {
		t.Errorf("a clock that is ok has the hint %q", *hint)
	}
}

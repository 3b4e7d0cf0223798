package doctor

import (
	"testing"

	"duegate/core"
	"duegate/internal/sandbox"
)

func TestDoctorNamesTheRunnersWithNoPrice(t *testing.T) {
	d := doctorDeploy(t)
	d.Clock.Advance(29 * core.Day) // The last day of March.
	d.delivered("second", 200)
	own := doctorAudit("success")
	own.Labels = []string{"self-hosted", "gpu-large"}
	d.tick("", own)
	const runner = "[self-hosted,gpu-large], in acme/api " + sandbox.DefaultFile
	d.expectItems(d.expect("warning prices-missing")["prices-missing"], runner)
	d.Clock.Advance(core.Day)
	d.expectItems(d.expect("warning prices-missing")["prices-missing"], runner)

	d.env["DUEGATE_PRICES"] = "gpu-*=0.052"
	if d.expect("")["prices"].Level != OK {
		t.Error("a runner that has been priced since must pass")
	}
}

func TestDoctorNamesABadPriceAndABadPool(t *testing.T) {
	d := doctorDeploy(t)
	d.env["DUEGATE_PRICES"], d.env["DUEGATE_POOLS"] = "gpu-*=cheap", "llm=$1,200/month"
	d.expectItems(d.expect("fault settings-invalid")["settings-invalid"],
		`DUEGATE_POOLS: "$1,200" has a comma, which ends a pool: write $1200 or $2.50`,
		`DUEGATE_PRICES: the entry "gpu-*=cheap": "cheap" is not an amount in dollars, such as 2.50`)
}

func TestDoctorWarnsOfABudgetThatNobodyHearsOf(t *testing.T) {
	d := doctorDeploy(t)
	d.app.Edit(func(s *sandbox.AppSettings) {
		s.Permissions["issues"], s.Installations[0].Permissions["issues"] = "write", "write"
	})
	d.env["DUEGATE_POOLS"], d.env["DUEGATE_NOTIFY"] = "llm=$300/month", `[{"kind": "issue"}]`
	d.expect("warning notices-budgets")
	d.env["DUEGATE_NOTIFY"] = `[{"kind": "issue"}, {"kind": "slack", "url": "http://127.0.0.1:1/"}]`
	d.expect("")
}

func TestDoctorNamesAnAssignmentThatDecidesNothing(t *testing.T) {
	d := doctorDeploy(t)
	d.tick("", doctorAudit("success"))
	d.env["DUEGATE_POOLS"], d.env["DUEGATE_POOL_OF"] = "ml=5/1d,web=5/1d", "acne/*=ml,acme/*=web,acme/api=ml"
	d.expectItems(d.expect("warning pools-unmatched")["pools-unmatched"], "acne/*=ml", "acme/api=ml")
	d.env["DUEGATE_POOL_OF"] = "acme/*=web"
	if d.expect("")["pools"].Level != OK {
		t.Error("an entry that matches must pass")
	}
	d.env["DUEGATE_POOL_OF"] = "acme/*=wbe"
	d.expect("fault settings-invalid")
}

package request

import (
	"errors"

	"duegate/core/money"
)

// Spending is an outside cost that a run reports.
type Spending struct {
	Dollars money.Amount
	// The same attempt, Scope and Key replaces an earlier report. Others add up.
	Scope, Key string
}

// Spend reads a run's report of its outside cost.
func Spend(fields Fields) (Spending, error) {
	f := Reporting.form(fields)
	spending := Spending{Dollars: parsed(f, "dollars", 0, money.Parse), Scope: parsed(f, "scope", "", ParseScope)}
	if !f.given("dollars") {
		f.fail("dollars", errors.New("is required"))
	}
	// A key is often a number, such as a shard's.
	spending.Key = parsed(f, "key", "", func(key string) (string, error) {
		if len([]rune(key)) > longestName {
			return "", errors.New("is longer than 200 characters")
		}
		return key, nil
	})
	return spending, f.finish()
}

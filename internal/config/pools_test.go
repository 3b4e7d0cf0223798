package config

import (
	"maps"
	"strings"
	"testing"

	"duegate/core"
	"duegate/core/money"
)

func TestPoolsInMoneyAndByTheMonth(t *testing.T) {
	got, err := parsePools("llm=$300/month, gpu = $ 2.50 / 1d : Strict\r\nfew=3/Month:strict,old=3/monthly,lax=$1/1d:Lenient")
	want := map[string]money.Pool{
		"llm": {Budget: 300 * money.Dollar, Window: 30 * core.Day, Monthly: true, Strict: true},
		"lax": {Budget: money.Dollar, Window: core.Day},
		"gpu": {Budget: 250 * money.Cent, Window: core.Day, Strict: true},
		"few": {Limit: 3, Window: 30 * core.Day, Monthly: true, Strict: true},
		"old": {Limit: 3, Window: 30 * core.Day},
	}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestABadBudgetOrPriceIsNamed(t *testing.T) {
	for setting, want := range map[string]string{
		"DUEGATE_POOLS=llm=$1,200/month":    "comma",
		"DUEGATE_POOLS=llm=$0/month":        "more than $0",
		"DUEGATE_POOLS=llm=-$5/month":       "negative",
		"DUEGATE_POOLS=llm=$100001/month":   "limit",
		"DUEGATE_POOLS=llm=00/month":        "single quotes",
		"DUEGATE_POOLS=llm=$5/month:strikt": ":strict",
		"DUEGATE_POOLS=llm=$5":              "NAME=$DOLLARS/WINDOW",
		"DUEGATE_POOLS=llm=$5/1M":           "ambiguous",
		"DUEGATE_PRICES=gpu-*=0,05":         "comma",
	} {
		name, value, _ := strings.Cut(setting, "=")
		_, err := Load(func(asked string) string { return map[string]string{name: value}[asked] }, Operator)
		if err == nil || !strings.HasPrefix(err.Error(), name) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", setting, err, want)
		}
	}
}

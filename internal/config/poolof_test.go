package config

import (
	"strings"
	"testing"
)

func loadPoolOf(text string) (PoolOf, error) {
	env := map[string]string{envPools: "ml=$300/month,web=5/1d", envPoolOf: text}
	settings, err := Load(func(name string) string { return env[name] }, Operator)
	return settings.PoolOf, err
}

func TestTheFirstMatchIsARepositorysPool(t *testing.T) {
	poolOf, err := loadPoolOf("acme/ml-site = web,\r\nAcme/ML-*=ml, acme/*=web,")
	if err != nil {
		t.Fatal(err)
	}
	for repository, want := range map[string]string{"acme/ml-site": "web", "acme/ml-train": "ml", "ACME/api": "web", "other/ml-train": ""} {
		if got, found := poolOf.For(repository); got.Pool != want || found != (want != "") {
			t.Errorf("%s is in %q, want %q", repository, got.Pool, want)
		}
	}
}

func TestABadAssignmentIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"*=ml,acme/api=lm":     `"acme/api=lm": "lm" is not one of the pools in DUEGATE_POOLS [ml, web]`,
		"acme/api":             "OWNER/REPOSITORY=POOL",
		"acme/api=":            "OWNER/REPOSITORY=POOL",
		"=ml":                  "OWNER/REPOSITORY=POOL",
		"api=ml":               "OWNER/REPOSITORY=POOL",
		"acme/ml-?=ml":         "OWNER/REPOSITORY=POOL",
		"acme/a acme/b=ml":     "OWNER/REPOSITORY=POOL",
		"github.com/acme/*=ml": "OWNER/REPOSITORY=POOL",
	} {
		if _, err := loadPoolOf(text); err == nil || !strings.HasPrefix(err.Error(), envPoolOf) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

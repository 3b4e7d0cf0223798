package config

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"duegate/core/money"
	"duegate/internal/request"
)

const maxPoolLimit = 2000

var (
	poolNamePattern = regexp.MustCompile(`^[\w.-]+$`)
	commaInAmount   = regexp.MustCompile(`=\s*\$?\s*[\d.]+,\d[\d,.]*\s*/`)
)

func parsePools(text string) (map[string]money.Pool, error) {
	if amount := commaInAmount.FindString(text); amount != "" {
		return nil, fmt.Errorf("%q has a comma, which ends a pool: write $1200 or $2.50", strings.Trim(amount, "=/ "))
	}
	pools := map[string]money.Pool{}
	for _, entry := range list(text) {
		name, pool, err := parsePool(entry)
		if err != nil {
			return nil, fmt.Errorf("%q: %w", entry, err)
		}
		if _, repeated := pools[name]; repeated {
			return nil, fmt.Errorf("the pool %q is given twice", name)
		}
		pools[name] = pool
	}
	return pools, nil
}

func parsePool(entry string) (name string, pool money.Pool, err error) {
	name, rate, _ := strings.Cut(entry, "=")
	limit, window, ok := strings.Cut(rate, "/")
	if !ok {
		return "", pool, errors.New("a pool is NAME=RUNS/WINDOW or NAME=$DOLLARS/WINDOW, such as llm=30/1d or llm=$300/month")
	}
	if name = strings.TrimSpace(name); !poolNamePattern.MatchString(name) {
		return "", pool, errors.New("a pool's name is letters, digits, dots, underscores and hyphens")
	}
	if pool.Limit, pool.Budget, err = parsePoolLimit(strings.TrimSpace(limit)); err != nil {
		return "", pool, err
	}
	window, option, hasOption := strings.Cut(window, ":")
	switch option = strings.ToLower(strings.TrimSpace(option)); {
	case !hasOption:
		pool.Strict = pool.Budget > 0 // Money that is let through uncharged cannot be taken back.
	case option == "strict":
		pool.Strict = true
	case option != "lenient":
		return "", pool, errors.New("the only options after a pool's window are :strict and :lenient")
	}
	if pool.Monthly = strings.EqualFold(strings.TrimSpace(window), "month"); pool.Monthly {
		window = "30d"
	}
	if pool.Window, err = request.Unambiguous(request.ParsePositiveDuration, window); err != nil {
		return "", pool, fmt.Errorf("a pool's window is a positive duration, such as 6h or 1d, or month: %w", err)
	}
	return name, pool, nil
}

func parsePoolLimit(text string) (runs int, budget money.Amount, err error) {
	if strings.Contains(text, "$") {
		if budget, err = money.Parse(text); err == nil && budget == 0 {
			err = errors.New("a budget is more than $0; to stop every run, use `duegate pause`")
		}
		return 0, budget, err
	}
	if runs, err = strconv.Atoi(text); err != nil || runs < 1 || runs > maxPoolLimit {
		return 0, 0, fmt.Errorf("a pool allows from 1 to %d runs, or an amount such as $300, which a shell needs in single quotes", maxPoolLimit)
	}
	return runs, 0, nil
}

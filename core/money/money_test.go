package money

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"
)

func TestParseReadsAmountsAsTheyAreWritten(t *testing.T) {
	for text, want := range map[string]Amount{
		"2.5": 250 * Cent, "$2.50": 250 * Cent, " 2.5 ": 250 * Cent, "$ 2.50\r\n": 250 * Cent, "\ufeff2.5": 250 * Cent,
		"0": 0, "-0": 0, ".5": 50 * Cent, "3.": 3 * Dollar, "1e-3": 1000, "100000": Most, "0.0000004": 0,
		"0.30000000000000004": 30 * Cent, "1.005": 1_005_000, "99999.999999": Most - 1,
	} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("Parse(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for cause, texts := range map[string][]string{
		"comma":          {"2,50", "1,200", "$1,200.00"},
		"negative":       {"-1", "-$1", "$-1", "-0.0000001", "-1e999"},
		"over the limit": {"100000.01", "1e999", "9223372036854775808"},
		"not an amount":  {"", "$", "free", "NaN", "inf", "0x10", "1_000", "2.5.1", "€2", "$$2", "2$", "1 200", "\x1b[2J"},
	} {
		for _, text := range texts {
			if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "\x1b") {
				t.Errorf("Parse(%q): %q; want %q", text, err, cause)
			}
		}
	}
}

func TestAmountsPrintForPeopleAndPrograms(t *testing.T) {
	for _, test := range []struct {
		amount       Amount
		person, json string
	}{
		{0, "$0.00", "0"},
		{2000, "$0.002", "0.002"},
		{-2000, "-$0.002", "-0.002"},
		{5000, "$0.01", "0.005"},
		{-4 * Cent, "-$0.04", "-0.04"},
		{999_999, "$1.00", "0.999999"},
		{100 * Dollar, "$100.00", "100"},
		{123_456_750 * Cent, "$1,234,567.50", "1234567.5"},
	} {
		written, _ := json.Marshal(test.amount)
		var read Amount
		if err := json.Unmarshal(written, &read); err != nil || read != test.amount {
			t.Errorf("%s was read back as %d, %v", written, read, err)
		}
		if test.amount.String() != test.person || string(written) != test.json {
			t.Errorf("%d prints as %s and %s; want %s and %s", test.amount, test.amount, written, test.person, test.json)
		}
	}
}

func TestAMinuteIsPricedByItsLabels(t *testing.T) {
	const unknown = -1
	own, err := ParsePrices(" gpu-* = $0.052,\r\nself-hosted=0.01, runner=2cpu=0.001,macos-13=0,")
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		prices          Prices
		labels          string
		private, public Amount
	}{
		{Prices{}, "ubuntu-slim", 2000, 0},
		{Prices{}, "Ubuntu-Latest", 6000, 0},
		{Prices{}, "ubuntu-24.04", 6000, 0},
		{Prices{}, "ubuntu-24.04-arm", 5000, 0},
		{Prices{}, "windows-2025", 10_000, 0},
		{Prices{}, "windows-11-arm", 10_000, 0},
		{Prices{}, "macos-15", 62_000, 0},
		{Prices{}, "macos-15-intel", 62_000, 0},
		{Prices{}, "macos-latest-large", 77_000, 77_000},
		{Prices{}, "xcode-27-xlarge", 102_000, 102_000},
		{Prices{}, "", unknown, unknown},
		{Prices{}, "ubuntu-latest-16-cores", unknown, unknown},
		{Prices{}, "windows-latest-8-cores", unknown, unknown},
		{Prices{}, "depot-ubuntu-24.04", unknown, unknown},
		{Prices{}, "self-hosted ubuntu-latest", unknown, unknown},
		{own, "self-hosted GPU-a100", 52_000, 52_000},
		{own, "self-hosted linux", 10_000, 10_000},
		{own, "runner=2cpu", 1000, 1000},
		{own, "macos-13", 0, 0},
		{own, "ubuntu-latest", 6000, 0},
		{own, "big-gpu-2", unknown, unknown},
	} {
		for public, want := range map[bool]Amount{false: test.private, true: test.public} {
			if got, known := test.prices.Minute(strings.Fields(test.labels), public); known != (want != unknown) || got != max(want, 0) {
				t.Errorf("[%s], public %v: %d, known %v; want %d", test.labels, public, got, known, want)
			}
		}
	}
}

func TestABadPriceIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a=1,gpu":    `"gpu": write a label`,
		"=1":         `"=1": write a label`,
		"gpu=":       `"gpu=": "" is not an amount`,
		"gpu=-1":     `"gpu=-1": "-1" is negative`,
		"gpu=0,052":  `"052": it has no label; a comma`,
		"gpu=cheap":  `"gpu=cheap": "cheap" is not an amount`,
		"gpu=200000": `"gpu=200000": "200000" is over the limit`,
	} {
		if _, err := ParsePrices(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParsePrices(%q): %v; want %s", text, err, want)
		}
	}
}

func TestAJobIsRoundedUpToAMinute(t *testing.T) {
	for length, minutes := range map[time.Duration]int64{
		-time.Hour: 1, 0: 1, time.Minute: 1, 61 * time.Second: 2, time.Hour: 60, math.MaxInt64: 35 * 24 * 60,
	} {
		want := Cost{Minutes: minutes, Dollars: Amount(minutes) * 6000}
		if got := (Prices{}).Job([]string{"ubuntu-latest"}, length, false); got != want {
			t.Errorf("%v costs %+v; want %+v", length, got, want)
		}
	}
	free, unpriced := Prices{}.Job([]string{"ubuntu-latest"}, time.Hour, true), Prices{}.Job([]string{"big-gpu"}, 2*time.Hour, true)
	if got, want := free.Plus(unpriced), (Cost{Minutes: 180, UnpricedMinutes: 120}); got != want {
		t.Errorf("got %+v; want %+v", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"$2.50", "1e-3", "gpu-*=0.052,self-hosted=0.01", "\xff(=1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if amount, err := Parse(text); err == nil {
			if again, err := Parse(amount.Decimal()); err != nil || again != amount {
				t.Errorf("%q is %d, whose decimal reads as %d, %v", text, amount, again, err)
			}
		}
		if prices, err := ParsePrices(text); err == nil && prices.Job([]string{text}, math.MaxInt64, false).Dollars < 0 {
			t.Errorf("%q gives a negative cost", text)
		}
	})
}

func TestAStoredAmountIsANumberThatFitsOrNull(t *testing.T) {
	for text, bad := range map[string]bool{`null`: false, `"2.5"`: true, `true`: true, `1e13`: true, `-1e13`: true} {
		amount := Dollar
		if err := json.Unmarshal([]byte(text), &amount); (err != nil) != bad || amount != Dollar {
			t.Errorf("%s turns $1 into %s, with the error %v", text, amount, err)
		}
	}
}

func TestPricesMayStandOnLinesOfAnyEnding(t *testing.T) {
	for _, between := range []string{",", "\n", "\r\n", "\r", ",\n  \n"} {
		prices, err := ParsePrices("gpu=2" + between + "arm=1" + between)
		gpu, _ := prices.Minute([]string{"gpu"}, false)
		arm, _ := prices.Minute([]string{"arm"}, false)
		if err != nil || gpu != 2*Dollar || arm != Dollar {
			t.Errorf("with %q between them: %s and %s, %v", between, gpu, arm, err)
		}
	}
}

func TestAMonthIsAYearSince1970AndItsNumber(t *testing.T) {
	for text, want := range map[string]string{"2026-03": "2026-03", "2026-3\r\n": "2026-03", "1970-01": "1970-01", "1969-12": "", "0026-03": "", "2026-13": "", "March": ""} {
		if got, err := ParseMonth(text); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("ParseMonth(%q) = %s, %v; want %q", text, got, err, want)
		}
	}
}

// Package money holds amounts in dollars, what a runner's minute costs, and the rules of the books. It does no I/O, and
// imports nothing of the project.
//
// An [Entry] is what is known of one attempt's cost. It is first written in the workflow's [Journal], which is stored with
// its clocks, and then folded into the [Book] of the month in which the attempt began. A budget is a pool of money. An
// entry reserves part of one until its cost is known, and is settled by a [Movement]: the difference between what it owes and
// what it has drawn. A job that a pool refuses waits in its line as a [Waiter].
//
// Every cost is an estimate at list prices. A minute whose price is unknown is unpriced, which is not free.
package money

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Amount is money in millionths of a dollar, so that sums are exact. A saving may be negative.
type Amount int64

// The units.
const (
	Cent   Amount = 10_000
	Dollar Amount = 100 * Cent
	// Most is the largest amount that Parse takes.
	Most = 100_000 * Dollar
)

// decimal leaves out what ParseFloat alone would also take: inf, nan and hexadecimal.
var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// Parse reads dollars as people and programs write them: 2.5, $2.50 or 1e-3. It rounds to a millionth.
func Parse(text string) (Amount, error) {
	text = trim(text)
	number := text
	if sign, rest, _ := strings.Cut(text, "$"); sign == "" || sign == "-" {
		number = sign + trim(rest)
	}
	if strings.Contains(number, ",") {
		return 0, fmt.Errorf("%s has a comma, which could mean decimals or thousands: write 2.50 or 1200", quote(text))
	}
	if !decimal.MatchString(number) {
		return 0, fmt.Errorf("%s is not an amount in dollars, such as 2.50", quote(text))
	}
	dollars, _ := strconv.ParseFloat(number, 64) // Out of range is an infinity, which is refused below.
	switch {
	case dollars < 0:
		return 0, fmt.Errorf("%s is negative", quote(text))
	case dollars > Most.Dollars():
		return 0, fmt.Errorf("%s is over the limit of %s", quote(text), Most)
	}
	return Amount(math.Round(dollars * float64(Dollar))), nil
}

// Dollars is the amount as a number, for a chart or a ratio.
func (a Amount) Dollars() float64 { return float64(a) / float64(Dollar) }

// String is the amount for a person, to the cent: $1,234.50 or -$0.04. Under half a cent it keeps its digits, so that
// only nothing reads as nothing.
func (a Amount) String() string {
	sign, size := a.split()
	cents := (size + Cent/2) / Cent
	if cents == 0 && size != 0 {
		return sign + "$" + size.Decimal()
	}
	return fmt.Sprintf("%s$%s.%02d", sign, humanize.Comma(int64(cents/100)), int64(cents%100))
}

// Decimal is the exact amount for a program: 1234.5 or -0.002.
func (a Amount) Decimal() string {
	sign, size := a.split()
	digits := fmt.Sprintf("%s%d.%06d", sign, int64(size/Dollar), int64(size%Dollar))
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
}

func (a Amount) split() (sign string, size Amount) {
	if a < 0 {
		return "-", -a
	}
	return "", a
}

// MarshalJSON writes dollars, not rounded to cents.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.Decimal()), nil }

// UnmarshalJSON reads what MarshalJSON wrote. What a user sent goes through [Parse].
func (a *Amount) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	dollars, err := strconv.ParseFloat(string(text), 64)
	millionths := math.Round(dollars * float64(Dollar))
	if err != nil || math.Abs(millionths) >= math.MaxInt64 {
		return fmt.Errorf("%s is not an amount in dollars", quote(string(text)))
	}
	*a = Amount(millionths)
	return nil
}

func trim(text string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), "\ufeff"))
}

// quote shows a user's value in a message, shortened and with control characters escaped.
func quote(text string) string { return fmt.Sprintf("%.80q", text) }

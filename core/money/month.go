package money

import (
	"fmt"
	"time"
)

// KeptMonths is how long a month's figures are kept after it has ended.
const KeptMonths = 25

const monthLayout = "2006-01"

// Month is a calendar month in UTC. Months are consecutive numbers, so m-1 is the one before.
type Month int

// MonthOf is the month that holds a time.
func MonthOf(t time.Time) Month {
	year, month, _ := t.UTC().Date()
	return Month(year*12 + int(month) - 1)
}

// ParseMonth reads a month such as 2026-12.
func ParseMonth(text string) (Month, error) {
	t, err := time.Parse("2006-1", trim(text))
	if err != nil || t.Unix() < 0 {
		return 0, fmt.Errorf("%s is not a month, such as 2026-12", quote(text))
	}
	return MonthOf(t), nil
}

// Start is the month's first moment.
func (m Month) Start() time.Time {
	return time.Date(int(m)/12, time.Month(m%12+1), 1, 0, 0, 0, 0, time.UTC)
}

// End is the next month's first moment.
func (m Month) End() time.Time { return (m + 1).Start() }

// ExpiresAt is when the month's figures go.
func (m Month) ExpiresAt() time.Time { return (m + KeptMonths).End() }

// Kept tells whether the month's figures are still kept.
func (m Month) Kept(now time.Time) bool { return now.Before(m.ExpiresAt()) }

func (m Month) String() string { return m.Start().Format(monthLayout) }

// MarshalText writes what [ParseMonth] reads.
func (m Month) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText is [ParseMonth].
func (m *Month) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMonth(string(text))
	return err
}

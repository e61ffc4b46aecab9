package present

import (
	"testing"
	"time"

	"apollobar/internal/system/clock"
)

func TestTimes(t *testing.T) {
	now := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	for d, want := range map[time.Duration][3]string{
		0:                                     {"just now", "now", "12:00"},
		59*time.Second + 900*time.Millisecond: {"1 min ago", "in 1 min", "12:00"},
		59*time.Minute + 58*time.Second:       {"1 h ago", "in 1 h", "12:59"},
		30 * time.Hour:                        {"30 h ago", "in 30 h", "Tue 18:00"},
		10 * clock.Day:                        {"10 days ago", "in 10 days", "11 Mar 12:00"},
		366 * clock.Day:                       {"366 days ago", "in 366 days", "1 Mar 2028 12:00"},
	} {
		if got := [3]string{Ago(now.Add(-d), now), In(now.Add(d), now), Clock(now.Add(d), now)}; got != want {
			t.Errorf("%v: got %q, want %q", d, got, want)
		}
	}
}

package present

import (
	"fmt"
	"time"

	"apollobar/internal/system/clock"
)

// Span gives a length of time in its one most telling unit.
func Span(d time.Duration) string {
	switch {
	case d.Round(time.Second) < time.Minute:
		return fmt.Sprintf("%d s", d.Round(time.Second)/time.Second)
	case d.Round(time.Minute) < time.Hour:
		return fmt.Sprintf("%d min", d.Round(time.Minute)/time.Minute)
	case d.Round(time.Hour) < 2*clock.Day:
		return fmt.Sprintf("%d h", d.Round(time.Hour)/time.Hour)
	}
	return fmt.Sprintf("%d days", d.Round(clock.Day)/clock.Day)
}

// Ago gives a past time, such as "5 min ago".
func Ago(t, now time.Time) string {
	if now.Sub(t) < 5*time.Second {
		return "just now"
	}
	return Span(now.Sub(t)) + " ago"
}

// In gives a due time, such as "in 5 min", or "now" once it has come.
func In(t, now time.Time) string {
	if t.Sub(now) < time.Second {
		return "now"
	}
	return "in " + Span(t.Sub(now))
}

// Clock gives a time that stays true while it is on show, as briefly as is clear.
func Clock(t, now time.Time) string {
	t = t.In(now.Location())
	switch {
	case t.Year() == now.Year() && t.YearDay() == now.YearDay():
		return t.Format("15:04")
	case t.Sub(now).Abs() < 3*clock.Day:
		return t.Format("Mon 15:04")
	case t.Year() == now.Year():
		return t.Format("2 Jan 15:04")
	}
	return t.Format("2 Jan 2006 15:04")
}

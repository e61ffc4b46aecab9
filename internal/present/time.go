// Package words phrases the state of things the same way in the menu, the CLI and the dashboard.
package present

import (
	"fmt"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/notifiers"
)

const day = 24 * time.Hour

// Count gives "1 watch" or "2 watches".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Span gives a length of time in its one most telling unit.
func Span(d time.Duration) string {
	switch {
	case d.Round(time.Second) < time.Minute:
		return fmt.Sprintf("%d s", d.Round(time.Second)/time.Second)
	case d.Round(time.Minute) < time.Hour:
		return fmt.Sprintf("%d min", d.Round(time.Minute)/time.Minute)
	case d.Round(time.Hour) < 2*day:
		return fmt.Sprintf("%d h", d.Round(time.Hour)/time.Hour)
	}
	return fmt.Sprintf("%d days", d.Round(day)/day)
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
	case t.Sub(now).Abs() < 3*day:
		return t.Format("Mon 15:04")
	case t.Year() == now.Year():
		return t.Format("2 Jan 15:04")
	}
	return t.Format("2 Jan 2006 15:04")
}

// Summary gives the headline, such as "3 watching, 1 needs attention".
func Summary(s dispatcher.Snapshot) string {
	if s.Halted() {
		return "Nothing is being checked, " + Count(len(s.Faults), "fault", "faults")
	}
	var watching, attention, unread, offline int
	for _, w := range s.Watches {
		watching += tally(w.Status != dispatcher.Retired && w.Status != dispatcher.Invalid)
		attention += tally(w.NeedsAttention())
		unread += tally(w.Unread)
		offline += tally(w.Offline)
	}
	parts := []string{fmt.Sprintf("%d watching", watching)}
	if attention > 0 {
		parts = append(parts, Count(attention, "needs attention", "need attention"))
	}
	if unread > 0 {
		parts = append(parts, fmt.Sprintf("%d unread", unread))
	}
	if offline > 0 {
		parts = append(parts, fmt.Sprintf("%d offline", offline))
	}
	if len(s.Faults) > 0 {
		parts = append(parts, Count(len(s.Faults), "fault", "faults"))
	}
	return strings.Join(parts, ", ")
}

func tally(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

// State gives a watch's status in the one word that tells a person most.
func State(w dispatcher.Watch) string {
	switch {
	case w.Status == dispatcher.Retired && w.RetiredReason != dispatcher.Manual:
		return string(w.RetiredReason)
	case w.Status == dispatcher.Waiting && w.Offline:
		return "offline"
	}
	return string(w.Status)
}

// Pending says which channel has yet to take a message, since when, why, and what happens next.
func Pending(p dispatcher.Pending, now time.Time) string {
	subject := "The news"
	if p.Kind == notifiers.Alert {
		subject = "The alert"
	}
	switch {
	case p.Attempts == 0 && p.Sending:
		return fmt.Sprintf("%s is being sent on %s.", subject, p.Channel)
	case p.Attempts == 0:
		return fmt.Sprintf("%s is waiting to be sent on %s.", subject, p.Channel)
	}
	state, next := "has been waiting", "Trying again now."
	if p.Stuck {
		state = "has been stuck"
	}
	switch {
	case p.Sending:
	case p.NextAttempt == nil && p.Kind == notifiers.Alert:
		next = "It will not be sent a third time."
	case p.NextAttempt == nil:
		next = "Run Now sends it once more; Dismiss drops it."
	default:
		next = "Next try " + Clock(*p.NextAttempt, now) + "."
	}
	return fmt.Sprintf("%s %s on %s since %s (%s): %s. %s",
		subject, state, p.Channel, Clock(p.Since, now), Count(p.Attempts, "attempt", "attempts"), p.Error, next)
}

// Gap says for how long nothing ran.
func Gap(g dispatcher.Gap, now time.Time) string {
	return fmt.Sprintf("Nothing was checked for %s, from %s to %s", Span(g.To.Sub(g.From)), Clock(g.From, now), Clock(g.To, now))
}

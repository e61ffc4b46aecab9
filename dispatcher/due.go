package dispatcher

import (
	"time"

	"apollobar/internal/system/clock"
)

const (
	// longestErrorWait bounds the time from an error to the next try.
	longestErrorWait = time.Hour
	// gapThreshold is how overdue a check must be before the person hears that nothing ran.
	gapThreshold = 5 * time.Minute
	gapShownFor  = 12 * time.Hour
	// A check that has waited overdueAfter for its turn says so, and after starvedAfter it is red.
	overdueAfter = 10 * time.Second
	starvedAfter = 10 * time.Minute
)

// dueTime is when e is next to be checked, if it is armed.
func dueTime(e *entry, r *record, now time.Time) time.Time {
	repaired := e.Problem == nil && r.FailedDigest != "" && r.FailedDigest != e.Digest
	clockSetBack := r.LastChecked.After(now.Add(clock.Tolerance))
	if r.LastChecked.IsZero() || r.DueNow || repaired || clockSetBack {
		return clock.Latest(now, e.After)
	}
	due := e.Next(r.LastChecked)
	if r.Errors > 0 || r.Outage != nil {
		due = clock.Latest(clock.Earliest(due, r.LastChecked.Add(r.retryDelay())), r.NotBefore)
	}
	// The last check is at `until`, and is retried like any other if it fails.
	if e.Problem == nil && (r.LastChecked.Before(e.Until) || r.LastError == "") {
		due = clock.Earliest(due, e.Until)
	}
	return clock.Latest(due, e.After)
}

// dueInTick allows an interval a little slack. Without it, an hourly watch under
// an hourly scheduler would miss every other tick by a fraction of a second.
func dueInTick(e *entry, now time.Time, all bool) bool {
	if e.due.IsZero() || e.After.After(now) || e.hold.end.After(now) {
		return false
	}
	if e.Cron == nil && !e.due.Equal(e.Until) {
		now = now.Add(min(e.Every/20, time.Minute))
	}
	return all || !e.due.After(now)
}

// openGap is the time since the last check, if a check was missed in it. A pause is no part of it.
func openGap(entries []*entry, lastCheck, now time.Time) *Gap {
	if lastCheck.IsZero() || now.Sub(lastCheck) < gapThreshold {
		return nil
	}
	var from time.Time
	for _, e := range entries {
		if !e.due.IsZero() && now.Sub(e.due) >= gapThreshold {
			from = clock.Earliest(from, clock.Latest(lastCheck, e.hold.end))
		}
	}
	if from.IsZero() {
		return nil
	}
	return &Gap{From: from, To: now}
}

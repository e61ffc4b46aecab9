package dispatcher

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/system/clock"
)

const (
	errorsBeforeAlert = 3
	// meanwhile is how close another host's answer must be to a first failure to show that we were online.
	meanwhile = 10 * time.Second
)

// outage is a run of failures to reach a remote host, which may be this machine's fault.
type outage struct {
	Host  string `json:"host"`
	Cause string `json:"cause"`
	// Awake is how long it has lasted, not counting sleep.
	Awake time.Duration `json:"awake,omitempty"`
	// Since is the time after which another host's answer turns a failure into an error.
	Since time.Time `json:"since"`
	// Excused says that the last failure did not count as an error.
	Excused bool `json:"excused,omitempty"`
}

type answer struct {
	Host string    `json:"host"`
	At   time.Time `json:"at"`
}

func (h *health) offline() bool { return h.Outage != nil && h.Outage.Excused }

func (h *health) retryDelay() time.Duration {
	if h.offline() {
		return min(max(h.Outage.Awake, time.Minute), 5*time.Minute)
	}
	return longestErrorWait
}

// noteFailure takes awakeSince, the later of the check before and the last wake.
func (rs *records) noteFailure(e *entry, r *record, failure question.Failure, awakeSince time.Time) {
	r.LastError, r.Problem, r.Invalid = failure.Error(), failure.Problem, e.Problem != nil
	r.FailedDigest, r.NotBefore, r.OfModel, r.Doubt = e.Digest, time.Time{}, false, 0
	if failure.RetryAfter > 0 {
		r.NotBefore = clock.Earliest(rs.now().Add(failure.RetryAfter), r.LastChecked.Add(longestErrorWait))
	}
	delete(rs.doubted, e.ID)
	if failure.Unreachable == "" {
		r.Outage = nil
		rs.countError(e, r, failure.Class)
		return
	}

	if r.Outage == nil || r.Outage.Host != failure.Unreachable {
		r.Outage = &outage{Host: failure.Unreachable, Since: r.LastChecked.Add(-meanwhile)}
		rs.event(e.ID, "unreachable", failure.Error())
	} else if !awakeSince.IsZero() {
		// Only an agent knows when it slept; between ticks, an hour at most is taken as awake.
		r.Outage.Awake += min(max(0, r.LastChecked.Sub(awakeSince)), longestErrorWait)
	}
	o := r.Outage
	o.Cause = failure.Class
	online := slices.ContainsFunc(rs.stored.Answers, func(a answer) bool { return a.Host != o.Host && a.At.After(o.Since) })
	if online || o.Awake >= clock.Day {
		rs.countOutage(e, r)
		return
	}
	o.Excused, rs.doubted[e.ID] = true, true
}

// noteAnswer also decides the failures of a moment ago, since a dead host usually
// fails sooner than a live one answers. It returns the watches that now have an error.
func (rs *records) noteAnswer(host string, entries map[string]*entry) (failed []*entry) {
	now := rs.now()
	others := slices.DeleteFunc(rs.stored.Answers, func(a answer) bool { return a.Host == host })
	rs.stored.Answers = append([]answer{{Host: host, At: now}}, others[:min(1, len(others))]...)
	for id := range rs.doubted {
		e, r := entries[id], rs.get(id)
		switch {
		case e == nil || r == nil || !r.offline() || !clock.Within(meanwhile, r.LastChecked, now):
			delete(rs.doubted, id)
		case r.Outage.Host != host:
			delete(rs.doubted, id)
			rs.countOutage(e, r)
			failed = append(failed, e)
		}
	}
	return failed
}

// countOutage counts a failure to connect as an error. The next needs a newer answer from another host.
func (rs *records) countOutage(e *entry, r *record) {
	r.Outage.Excused, r.Outage.Since = false, rs.now()
	rs.countError(e, r, r.Outage.Cause)
}

func (rs *records) countError(e *entry, r *record, cause string) {
	r.Errors++
	if r.Errors <= errorsBeforeAlert {
		rs.event(e.ID, "error", r.LastError)
		rs.changes.Soon()
	}
	if r.OfModel = cause == modelFault; r.OfModel {
		rs.awaitingModel[e.ID] = true
	}
	if r.AlertPending = r.Errors >= errorsBeforeAlert; !r.AlertPending || r.OfModel || cause == question.Unsure {
		return
	}

	// An alert that the daily limit holds back goes once the day is over, if still deserved.
	if r.AlertCause != "" || !r.firstToday(cause, rs.now()) {
		return
	}
	r.AlertCause = cause
	rs.event(e.ID, "alert", fmt.Sprintf("%d errors in a row", r.Errors))
	rs.outbox.Raise(outbox.Alert{
		About: outbox.AboutWatch(e.ID), Watches: []string{e.ID}, Notify: e.Notify, Link: linkOf(e),
		Title: "Cannot check: " + e.Title,
		Text:  fmt.Sprintf("%s has failed %d times in a row: %s", e.ID, r.Errors, r.LastError),
	})
}

// firstToday reports whether cause has not been told within a day, and if so notes that it now is.
func (r *record) firstToday(cause string, now time.Time) bool {
	maps.DeleteFunc(r.Alerted, func(_ string, at time.Time) bool { return !clock.Within(clock.Day, at, now) })
	if _, told := r.Alerted[cause]; told {
		return false
	}
	if r.Alerted == nil {
		r.Alerted = map[string]time.Time{}
	}
	r.Alerted[cause] = now
	return true
}

func (rs *records) clearErrors(id string) {
	r := rs.get(id)
	if r.AlertCause != "" && rs.outbox.Withdraw(outbox.AboutWatch(id)) {
		delete(r.Alerted, r.AlertCause)
	}
	r.health = health{}
}

// trouble is LastError in parts, or nil.
func (h *health) trouble() *problem.Problem {
	if h.Problem == nil && h.LastError != "" {
		return &problem.Problem{Cause: h.LastError}
	}
	return h.Problem
}

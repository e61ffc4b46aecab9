// Package schedule knows when each watch is due, and follows its one check from
// being asked for until it has ended. It is not safe for concurrent use.
package schedule

import (
	"cmp"
	"context"
	"slices"
	"time"

	"apollobar/internal/question"
	"apollobar/internal/system/clock"
)

// Schedule holds watches by their ids.
type Schedule struct {
	now func() time.Time

	due map[string]time.Time
	// next is no later than the due time of any watch that is not being checked.
	next time.Time
	// checks holds each watch's latest unfinished check. Of them, ready are yet to
	// be taken, and waiting, the oldest first, may be yet to get their turn.
	checks         map[string]*Check
	ready, waiting []*Check

	lastLook clock.Instant
	wokeAt   time.Time
}

// Check is one check of one watch.
type Check struct {
	ID     string
	Urgent bool
	// Began is when it got its turn, or until then when it was taken.
	Began clock.Instant
	// Abandoned says that its result is no longer wanted.
	Abandoned, Ended bool
	// Result stays nil if the check was abandoned.
	Result *question.Result

	asked clock.Instant
	// after is an abandoned check that has yet to end: a watch has one at a time.
	after          *Check
	cancel         context.CancelFunc
	hadTurn, again bool
}

// New returns an empty Schedule on a wall clock.
func New(now func() time.Time) *Schedule {
	return &Schedule{now: now, due: map[string]time.Time{}, checks: map[string]*Check{}}
}

func (s *Schedule) instant() clock.Instant { return clock.Instant{Wall: s.now(), Awake: time.Now()} }

// Plan sets when a watch is due. The zero time means never.
func (s *Schedule) Plan(id string, at time.Time) {
	if s.due[id] = at; at.IsZero() {
		delete(s.due, id)
	}
	s.next = clock.Earliest(s.next, at)
}

// Woke reports whether this is the first look, or the clock has jumped since the last.
func (s *Schedule) Woke() bool {
	now, last := s.instant(), s.lastLook
	s.lastLook = now
	if !s.wokeAt.IsZero() && !now.JumpedSince(last) {
		return false
	}
	s.wokeAt = now.Wall
	return true
}

// WokeAt is when Woke last reported true.
func (s *Schedule) WokeAt() time.Time { return s.wokeAt }

// AskDue asks for the checks that are due, the latest last, and returns how long until the next.
func (s *Schedule) AskDue() time.Duration {
	now := s.now()
	if wait := clock.Until(s.next, now); wait > 0 {
		return wait
	}
	s.next = time.Time{}
	var ids []string
	for id, at := range s.due {
		switch {
		case s.checks[id] != nil:
		case at.After(now):
			s.next = clock.Earliest(s.next, at)
		default:
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(s.due[a].Compare(s.due[b]), cmp.Compare(a, b)) })
	for _, id := range ids {
		s.Ask(id)
	}
	return clock.Until(s.next, now)
}

// Ask asks for a check, or joins the one that is under way.
func (s *Schedule) Ask(id string) *Check {
	previous := s.checks[id]
	if previous != nil && !previous.Abandoned {
		return previous
	}
	c := &Check{ID: id, asked: s.instant(), after: previous}
	s.checks[id], s.ready, s.waiting = c, append(s.ready, c), append(s.waiting, c)
	return c
}

// AskFirst is Ask for a person who waits. A check that is still in line is
// called back, to be taken again as an urgent one.
func (s *Schedule) AskFirst(id string) *Check {
	c := s.Ask(id)
	if !c.Urgent && !c.hadTurn && c.cancel != nil {
		c.again = true
		c.cancel()
	}
	c.Urgent = true
	return c
}

// Abandon stops a watch's check, if it has one.
func (s *Schedule) Abandon(id string) {
	if c := s.checks[id]; c != nil {
		c.Abandoned = true
		if c.cancel != nil {
			c.cancel()
		}
	}
}

// CallOff abandons a watch's check if that is yet to get its turn, and nobody waits for it.
func (s *Schedule) CallOff(id string) {
	if c := s.checks[id]; c != nil && !c.hadTurn && !c.Urgent {
		s.Abandon(id)
	}
}

// Take returns the checks that can start. The caller runs or ends each.
func (s *Schedule) Take() (taken []*Check) {
	ready := s.ready
	s.ready = nil
	for _, c := range ready {
		if c.after != nil && !c.after.Ended {
			s.ready = append(s.ready, c)
			continue
		}
		c.Began, c.after = s.instant(), nil
		taken = append(taken, c)
	}
	return taken
}

// Context returns the context in which to run c.
func (c *Check) Context(parent context.Context) (ctx context.Context) {
	ctx, c.cancel = context.WithCancel(parent)
	return ctx
}

// Begin notes that c has got its turn.
func (s *Schedule) Begin(c *Check) { c.Began, c.hadTurn = s.instant(), true }

// Returned notes that c's run is over, and reports whether it is to run again.
// What it saw across a sleep cannot be trusted.
func (s *Schedule) Returned(c *Check) (again bool) {
	c.cancel()
	again = !c.Abandoned && (c.again || s.instant().JumpedSince(c.Began))
	if c.cancel, c.again = nil, false; again {
		s.ready = append(s.ready, c)
	}
	return again
}

// End finishes c. Its watch is not due again until it is planned again.
func (s *Schedule) End(c *Check, result *question.Result) {
	c.Ended, c.Result = true, result
	if s.checks[c.ID] == c {
		delete(s.checks, c.ID)
	}
	delete(s.due, c.ID)
}

// Checking reports whether a watch has a check that has not ended.
func (s *Schedule) Checking(id string) bool { return s.checks[id] != nil }

// Idle reports that no watch has.
func (s *Schedule) Idle() bool { return len(s.checks) == 0 }

// Waited is how long, awake, a watch's check has been waiting for its turn.
func (s *Schedule) Waited(id string) time.Duration {
	if c := s.checks[id]; c != nil && !c.hadTurn {
		return time.Since(c.asked.Awake)
	}
	return 0
}

// LongestWait is the greatest Waited.
func (s *Schedule) LongestWait() time.Duration {
	for ; len(s.waiting) > 0; s.waiting = s.waiting[1:] {
		if c := s.waiting[0]; !c.hadTurn && !c.Ended {
			return time.Since(c.asked.Awake)
		}
	}
	s.waiting = nil
	return 0
}

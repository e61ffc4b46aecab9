package store

import (
	"time"

	"apollobar/internal/system/clock"
)

const (
	// Markers, errors and baselines are gathered into one save, for longer where
	// saving is slow. Meanwhile a marker is safe in its receipt.
	shortestGather = 250 * time.Millisecond
	longestGather  = 5 * time.Second
	gatherFactor   = 20
	// A save that takes longer than cheapSave is followed by a rest in
	// proportion, so that saving stays a small share of the work at any size.
	cheapSave  = 10 * time.Millisecond
	restFactor = 4

	// RoutineInterval spaces the saves of what a repeated check would find again.
	RoutineInterval = 5 * time.Minute
	// RetryAfter is the wait after a save that failed.
	RetryAfter = 10 * time.Second
)

// Revision counts the changes to the state.
type Revision int

// Changes decides when the state is saved. Its times are monotonic.
type Changes struct {
	// Notify, if set, is called at each change.
	Notify func()

	latest, saved Revision
	// by is when the pressing changes are due on disk; zero if there are none.
	by          time.Time
	dirtySince  time.Time
	restUntil   time.Time
	lastRoutine time.Time
	lastTook    time.Duration
	err         error
}

// Routine notes a change that a crash may lose.
func (c *Changes) Routine() {
	if !c.Unsaved() {
		c.dirtySince = time.Now()
	}
	c.latest++
	if c.Notify != nil {
		c.Notify()
	}
}

// Soon notes a change that should survive a crash.
func (c *Changes) Soon() Revision {
	return c.within(min(max(gatherFactor*c.lastTook, shortestGather), longestGather))
}

// Now notes a change that something is waiting on.
func (c *Changes) Now() Revision { return c.within(0) }

func (c *Changes) within(delay time.Duration) Revision {
	c.Routine()
	c.by = clock.Earliest(c.by, time.Now().Add(delay))
	return c.latest
}

// Saved reports whether a revision is on disk.
func (c *Changes) Saved(r Revision) bool { return r <= c.saved }

// Unsaved reports whether any change is not.
func (c *Changes) Unsaved() bool { return c.latest != c.saved }

// Err is why the last save failed, if it did.
func (c *Changes) Err() error { return c.err }

// Wait is the time until a save is due. Routine changes wait longer while more are expected.
func (c *Changes) Wait(moreExpected bool) time.Duration {
	at := c.by
	switch {
	case !c.Unsaved():
		return clock.Forever
	case !at.IsZero():
	case moreExpected:
		at = c.dirtySince.Add(2 * RoutineInterval)
	default:
		at = c.lastRoutine.Add(RoutineInterval)
	}
	return time.Until(clock.Latest(at, c.restUntil))
}

// Save runs write, and notes what came of it.
func (c *Changes) Save(write func() error) error {
	start := time.Now()
	if c.by.IsZero() {
		c.lastRoutine = start
	}
	if c.err = write(); c.err != nil {
		c.by, c.restUntil = start, start.Add(RetryAfter)
		return c.err
	}
	c.saved, c.by, c.lastTook = c.latest, time.Time{}, time.Since(start)
	c.restUntil = time.Now().Add(restFactor * (c.lastTook - cheapSave))
	return nil
}

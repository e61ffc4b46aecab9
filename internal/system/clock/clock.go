// Package clock compares times on a machine that sleeps, and whose clock can be set.
package clock

import (
	"context"
	"math"
	"time"
)

// Lengths of time.
const (
	Day     = 24 * time.Hour
	Forever = time.Duration(math.MaxInt64)
	// Tolerance is how far the two clocks may drift apart without a sleep between them.
	Tolerance = 5 * time.Second
)

// Wall has no monotonic reading, which would leave time asleep out of every comparison.
func Wall() time.Time { return time.Now().Round(0) }

// Instant is a moment on both clocks: the wall clock, and the one that stops during sleep.
type Instant struct{ Wall, Awake time.Time }

// JumpedSince reports whether the machine slept, or its clock was set, between earlier and i.
func (i Instant) JumpedSince(earlier Instant) bool {
	return (i.Wall.Sub(earlier.Wall) - i.Awake.Sub(earlier.Awake)).Abs() > Tolerance
}

// Within reports whether t lies in the span before now. A clock that was set back ends the span.
func Within(span time.Duration, t, now time.Time) bool {
	return !t.After(now) && now.Sub(t) < span
}

// Earliest takes the zero time for "never".
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Latest is the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Until takes the zero time for "never".
func Until(t, now time.Time) time.Duration {
	if t.IsZero() {
		return Forever
	}
	return t.Sub(now)
}

// Sleep waits for d, and reports false if ctx ended first.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

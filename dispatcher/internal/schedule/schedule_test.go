package schedule

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/system/clock"
)

func TestTheLongestOverdueIsAskedFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, now := New(clock.Wall), clock.Wall()
		s.Plan("due", now)
		s.Plan("later", now.Add(time.Minute))
		s.Plan("overdue", now.Add(-time.Hour))
		s.Plan("never", time.Time{})
		if wait := s.AskDue(); wait != time.Minute {
			t.Errorf("the next is in %v", wait)
		}
		var ids []string
		for _, c := range s.Take() {
			ids = append(ids, c.ID)
		}
		if !slices.Equal(ids, []string{"overdue", "due"}) {
			t.Errorf("took %v", ids)
		}
	})
}

func TestAWatchHasOneCheckAtATime(t *testing.T) {
	s := New(clock.Wall)
	first := s.Ask("a")
	ctx := s.Take()[0].Context(t.Context())
	if s.Ask("a") != first {
		t.Error("a second request did not join the first")
	}
	s.Abandon("a")
	second := s.Ask("a")
	if ctx.Err() == nil || second == first || len(s.Take()) > 0 {
		t.Error("the next check did not wait for the abandoned one to stop")
	}
	s.End(first, nil)
	if taken := s.Take(); !slices.Equal(taken, []*Check{second}) {
		t.Errorf("took %v", taken)
	}
}

func TestACheckInLineIsCalledBackToGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(clock.Wall)
		c := s.Ask("a")
		ctx := s.Take()[0].Context(t.Context())
		time.Sleep(time.Minute)
		if s.AskFirst("a") != c || ctx.Err() == nil || !s.Returned(c) || !s.Take()[0].Urgent {
			t.Error("it was not taken again as urgent")
		}
		if s.Waited("a") != time.Minute || s.LongestWait() != time.Minute {
			t.Errorf("it has waited %v, and the longest %v", s.Waited("a"), s.LongestWait())
		}
		if s.Begin(c); s.LongestWait() != 0 {
			t.Error("it still waits after its turn has come")
		}
	})
}

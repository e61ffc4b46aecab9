package pace

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

var hosts = Limits{Slots: 64, PerLane: 6, Patience: time.Second, Overdue: 512}

// meter makes tasks that sleep, and notes how they ran.
type meter struct {
	mu                  sync.Mutex
	running, peak, done int
}

func (m *meter) tasks(n int, lane string, d time.Duration) []Task {
	return slices.Repeat([]Task{{Lane: lane, Run: func() {
		m.mu.Lock()
		m.running++
		m.peak = max(m.peak, m.running)
		m.mu.Unlock()
		time.Sleep(d)
		m.mu.Lock()
		m.running--
		m.done++
		m.mu.Unlock()
	}}}, n)
}

func drain() {
	time.Sleep(10000 * time.Hour)
	synctest.Wait()
}

func TestHowManyRunAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		limits     Limits
		lanes, per int
		each       time.Duration
		peak       int
	}{
		"one lane":            {hosts, 1, 100, time.Second - 1, 6},
		"many lanes":          {hosts, 100, 10, time.Second - 1, 64},
		"all hang":            {hosts, 1, 1000, time.Hour, 6 + 512},
		"no patience to lose": {Limits{Slots: 2, PerLane: 2}, 3, 3, time.Hour, 2},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var m meter
				pool := New(c.limits)
				for lane := range c.lanes {
					pool.Add(m.tasks(c.per, fmt.Sprint(lane), c.each)...)
				}
				drain()
				if m.peak != c.peak || m.done != c.lanes*c.per {
					t.Errorf("%d ran, at most %d at once; want %d and %d", m.done, m.peak, c.lanes*c.per, c.peak)
				}
			})
		})
	}
}

func TestHowLongAQuickTaskWaits(t *testing.T) {
	var m meter
	for name, c := range map[string]struct {
		others []Task
		inTurn bool
		atMost time.Duration
	}{
		"behind 100 that hang":         {m.tasks(100, "a", time.Hour), true, 3 * time.Second},
		"beside 5000 that hang":        {m.tasks(5000, "b", time.Hour), true, 0},
		"urgent, after 5000 that work": {m.tasks(5000, "a", 100*time.Millisecond), false, 0},
		"urgent, after 5000 that hang": {m.tasks(5000, "a", time.Hour), false, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				pool, began, waited := New(hosts), time.Now(), make(chan time.Duration, 1)
				quick := Task{Lane: "a", Urgent: !c.inTurn, Run: func() { waited <- time.Since(began) }}
				pool.Add(c.others...)
				pool.Add(quick)
				if got := <-waited; got > c.atMost {
					t.Errorf("waited %v, want at most %v", got, c.atMost)
				}
				drain()
			})
		})
	}
}

func TestTasksThatKeepComingBackStarveNoOther(t *testing.T) {
	for name, lane := range map[string]string{"in their lane": "slow0", "in its own": "quick"} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				pool, began := New(Limits{Slots: 2, PerLane: 2}), time.Now()
				var comeBack func(lane string)
				comeBack = func(lane string) {
					pool.Add(Task{Lane: lane, Run: func() {
						if time.Sleep(time.Minute); time.Since(began) < time.Hour {
							comeBack(lane)
						}
					}})
				}
				for i := range 6 {
					comeBack(fmt.Sprint("slow", i%2))
				}
				waited := make(chan time.Duration, 1)
				pool.Add(Task{Lane: lane, Run: func() { waited <- time.Since(began) }})
				if got := <-waited; got > 4*time.Minute {
					t.Errorf("waited %v behind six tasks of a minute, two at a time", got)
				}
				drain()
			})
		})
	}
}

func TestEveryTaskRunsOnceAndNothingStays(t *testing.T) {
	for seed := range 200 {
		limits := rapid.Custom(func(t *rapid.T) Limits {
			small := rapid.IntRange(1, 4)
			return Limits{Slots: small.Draw(t, ""), PerLane: small.Draw(t, ""), Patience: time.Second, Overdue: small.Draw(t, "") - 1}
		}).Example(seed)
		steps := rapid.SliceOfN(rapid.IntRange(0, 3000), 1, 40).Example(seed)
		synctest.Test(t, func(t *testing.T) {
			var m meter
			pool, added := New(limits), 0
			for _, n := range steps {
				pool.Add(m.tasks(n%4, fmt.Sprint(n%3), time.Duration(n)*time.Millisecond)...)
				added += n % 4
				time.Sleep(time.Duration(n%7) * 100 * time.Millisecond)
			}
			drain()
			if m.done != added || m.peak > limits.Slots+limits.Overdue {
				t.Errorf("seed %d: %d of %d ran, %d at once, within %+v", seed, m.done, added, m.peak, limits)
			}
			if pool.held+pool.overdue+len(pool.lanes)+len(pool.turns)+len(pool.stalled) != 0 {
				t.Errorf("seed %d: an idle pool holds %+v", seed, pool)
			}
		})
	}
}

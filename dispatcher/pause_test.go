package dispatcher

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/notifiers"
)

const (
	hourlyA  = "- {id: a, run: a, every: 1h}\n"
	hourlyB  = "- {id: b, run: b, every: 1h}\n"
	hourlyAB = hourlyA + hourlyB
)

// pause takes "" for all watches.
func (h *harness) pause(id, until string) Reply {
	h.t.Helper()
	req := Request{Action: Pause, ID: id, Until: until}
	if id == "" {
		req.Action = PauseAll
	}
	reply, err := h.d.Do(h.t.Context(), req)
	if err != nil {
		h.t.Fatal(err)
	}
	synctest.Wait()
	return reply
}

func (h *harness) wantPaused(want ...string) {
	h.t.Helper()
	var got []string
	for _, w := range h.snapshot().Watches {
		if w.Paused {
			got = append(got, w.ID)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		h.t.Fatalf("paused: %q, want %q", got, want)
	}
}

func (h *harness) wantNoGap() {
	h.t.Helper()
	if gap := h.snapshot().Gap; gap != nil {
		h.t.Fatalf("there is a gap: %+v", gap)
	}
}

func TestAPauseEndsByItselfAndTellsWhatChanged(t *testing.T) {
	scenario(t, "- {id: a, run: a, changes: true, every: 1h}\n"+hourlyB, func(h *harness) {
		h.with(func() { h.texts["a"] = "before" })
		h.start()
		end := h.now().Add(150 * time.Minute)
		if w := h.pause("a", "150m").Watch; w.Status != Waiting || !w.PausedUntil.Equal(end) || !w.NextDue.Equal(end) {
			t.Fatalf("got %+v", w)
		}
		h.with(func() { h.texts["a"] = "after" })
		h.wait(150*time.Minute - time.Second)
		h.do(TickAll, "")
		h.wantChecks("a", 1)
		h.wantChecks("b", 4)
		h.wait(time.Second)
		h.wantInbox("phone resolved a")
	})
}

func TestAPauseOfAllSurvivesRestartsAndHoldsNewWatches(t *testing.T) {
	scenario(t, hourlyA, func(h *harness) {
		h.start()
		h.pause("", "")
		h.crash()
		h.write(h.dir.Watches(), hourlyAB)
		h.wait(3 * day)
		h.tick(TickAll)
		h.wantNoGap()
		h.start()
		h.sleep(day)
		h.wait(day)
		h.wantChecks("a", 1)
		h.wantChecks("b", 0)
		if s := h.snapshot(); !s.Paused || s.PausedUntil != nil || s.Red() || s.Watches[0].NextDue != nil {
			t.Fatalf("got %+v", s)
		}

		h.do(ResumeAll, "")
		h.wantChecks("a", 2)
		h.wantChecks("b", 1)
		h.wantNoGap()
		h.wantInbox()
	})
}

func TestOnlyTheTimeAfterAPauseCanBeAGap(t *testing.T) {
	for _, id := range []string{"a", ""} {
		scenario(t, hourlyA, func(h *harness) {
			h.start()
			h.pause(id, "8h")
			h.sleep(8 * time.Hour)
			h.wait(time.Minute)
			h.wantChecks("a", 2)
			h.wantNoGap()

			h.pause(id, "8h")
			end := h.now().Add(8 * time.Hour)
			h.sleep(11 * time.Hour)
			h.wait(time.Minute)
			if gap := h.snapshot().Gap; gap == nil || !gap.From.Equal(end) {
				t.Fatalf("the gap is %+v, want one from %v", gap, end)
			}
		})
	}
}

func TestTicksKeepToAPause(t *testing.T) {
	scenario(t, hourlyA, func(h *harness) {
		h.open(false)
		h.pause("a", "2h")
		h.crash()
		h.wait(2*time.Hour - time.Second) // within the slack that an interval gets
		h.tick(Tick)
		h.wantChecks("a", 0)
		h.wait(time.Second)
		h.wantPaused()
		h.tick(Tick)
		h.wantChecks("a", 1)
	})
}

func TestOnePauseAndThePauseOfAll(t *testing.T) {
	scenario(t, hourlyAB, func(h *harness) {
		h.start()
		h.pause("", "5h")
		if w := h.pause("a", "2h").Watch; !w.PausedUntil.Equal(h.now().Add(5 * time.Hour)) {
			t.Fatalf("the later end counts, but got %v", w.PausedUntil)
		}
		if reply := h.do(Resume, "a"); !reply.OfAll.Paused {
			t.Fatalf("got %+v", reply)
		}
		h.wait(3 * time.Hour)
		h.wantChecks("a", 4)
		h.wantPaused("b")

		h.pause("", "")
		h.wantPaused("a", "b")
		h.pause("b", "")
		if reply := h.do(ResumeAll, ""); !slices.Equal(reply.Kept, []string{"b"}) {
			t.Fatalf("got %+v", reply)
		}
		h.wantPaused("b")
		h.do(ResumeAll, "")
		h.wantPaused()
		if !h.do(ResumeAll, "").Unchanged || !h.do(Resume, "a").Unchanged {
			t.Fatal("there was nothing to resume")
		}
	})
}

func TestADeadlineThatPassedInAPauseGetsItsLastCheck(t *testing.T) {
	scenario(t, "- {id: a, run: a, until: 2000-01-03}\n- {id: b, run: b, until: 2000-01-03}\n", func(h *harness) {
		h.start()
		h.pause("", "10d")
		h.answer("a", met)
		h.wait(9 * day)
		h.wantInbox()
		h.wait(day)
		h.wantInbox("phone resolved a", "phone expired b")
	})
}

func TestAPausedWatchStillDeliversAndRuns(t *testing.T) {
	scenario(t, hourlyAB, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.pause("", "")
		h.pause("b", "")
		h.channel("phone", accepted)
		h.wait(time.Hour)
		h.wantInbox("phone resolved a")

		h.do(Run, "b")
		h.wait(day)
		h.wantChecks("b", 2)
		h.wantPaused("b")

		h.do(ResumeAll, "")
		h.do(Retire, "b")
		if !h.pause("b", "").Unchanged {
			t.Fatal("a retired watch was paused")
		}
		h.do(Revive, "b")
		h.wantChecks("b", 3)
	})
}

func TestAPauseCallsOffOnlyChecksThatHaveNotBegun(t *testing.T) {
	scenario(t, hourlyAB, func(h *harness) {
		h.answer("a", met)
		h.answer("b", met)
		h.slowCheck("a", 20*time.Second)
		h.slowTurn("b", time.Hour)
		h.start()
		h.pause("", "")
		h.wait(day)
		h.wantInbox("phone resolved a")
		h.wantRed(false)
	})
}

func TestACheckThatSpannedASleepIsNotRepeatedInAPause(t *testing.T) {
	scenario(t, hourlyA, func(h *harness) {
		h.slowCheck("a", 20*time.Second)
		h.start()
		h.pause("a", "")
		h.sleep(time.Hour)
		h.wait(time.Hour)
		h.wantChecks("a", 1)
	})
}

func TestAPauseAndAClockThatIsSetBack(t *testing.T) {
	scenario(t, hourlyAB, func(h *harness) {
		h.start()
		h.pause("a", "1h")
		h.pause("b", "1h")
		h.do(Resume, "b")
		h.sleep(-30 * day)
		h.wait(59 * time.Minute)
		h.wantPaused("a")
		h.wait(2 * time.Minute)
		h.wantChecks("a", 2)

		h.pause("", "10m")
		h.wait(11 * time.Minute)
		h.sleep(-5 * time.Minute)
		h.wait(time.Minute)
		h.wantPaused()
	})
}

func TestOnlyItsOwnPauseQuietsARedWatch(t *testing.T) {
	scenario(t, hourlyA, func(h *harness) {
		h.answer("a", broken)
		h.start()
		h.wait(3 * time.Hour)
		h.pause("", "")
		h.wantRed(true)
		if w := h.pause("a", "").Watch; w.Status != Failing || w.LastError == "" || w.NeedsAttention() {
			t.Fatalf("got %+v", w)
		}
		h.wantRed(false)
		h.wait(3 * day)
		h.do(Resume, "a")
		h.wantRed(true)
		h.wait(3 * time.Hour)
		h.wantKinds(notifiers.Alert)
	})
}

func TestAPauseSettlesNoDoubt(t *testing.T) {
	scenario(t, hourlyA, func(h *harness) {
		h.answer("a", doubted(1))
		h.start()
		if w := h.pause("a", "").Watch; !w.NeedsAttention() {
			t.Fatalf("got %+v", w)
		}
	})
}

func TestAPauseOutlivesAnEditAndANewID(t *testing.T) {
	scenario(t, hourlyA, func(h *harness) {
		h.start()
		h.pause("a", "")
		h.edit("- {id: a, run: other}\n")
		h.wait(day)
		h.wantChecks("a", 1)
		h.edit("- {id: c, run: other}\n" + hourlyB)
		h.wait(day)
		h.wantPaused("c")
		h.wantChecks("c", 0)

		h.do(Remove, "c")
		h.edit("- {id: c, run: other}\n")
		h.wantPaused()
	})
}

func TestAPauseWithABadEndIsRefused(t *testing.T) {
	scenario(t, hourlyA, func(h *harness) {
		h.start()
		for until, cause := range map[string]string{"soon": "not a date", "1999-01-01": "over already", "today": "over already", "9am": "no date", " ": "not a date"} {
			for _, action := range []Action{Pause, PauseAll} {
				if _, err := h.d.Do(t.Context(), Request{Action: action, ID: "a", Until: until}); err == nil || !strings.Contains(err.Error(), cause) {
					t.Errorf("%s until %q: %v", action, until, err)
				}
			}
		}
		h.wantPaused()
	})
}

package dispatcher

import (
	"testing"
	"time"
	_ "time/tzdata" // for a machine without zone files

	"apollobar/dispatcher/internal/store"
	"apollobar/internal/question"
)

// The fake clock starts at midnight UTC, on Saturday 1 January 2000.
func (h *harness) in(d time.Duration) string { return h.now().Add(d).Format("2006-01-02 15:04") }

func TestANewIntervalAppliesAtOnce(t *testing.T) {
	scenario(t, oneWatch+"  every: 1d\n", func(h *harness) {
		h.start()
		h.wait(20 * time.Minute)
		h.edit(oneWatch + "  every: 10m\n")
		h.wait(settleTime)
		h.wantChecks("a", 2)
	})
}

func TestAfterSleepEachOverdueWatchRunsOnce(t *testing.T) {
	scenario(t, "- {id: a, run: x, every: 5m}\n- {id: b, run: x, every: 6h}\n", func(h *harness) {
		h.start()
		h.sleep(9 * time.Hour)
		h.wait(longestWait)
		h.wantChecks("a", 2)
		h.wantChecks("b", 2)
		h.wantRed(false)
		if gap := h.snapshot().Gap; gap == nil || gap.To.Sub(gap.From).Round(time.Hour) != 9*time.Hour {
			t.Errorf("the gap is %+v", gap)
		}
		h.wait(time.Hour)
		h.wantChecks("a", 14)
		h.wantChecks("b", 2)
		h.wait(gapShownFor)
		if gap := h.snapshot().Gap; gap != nil {
			t.Errorf("an old gap is still shown: %+v", gap)
		}
	})
}

func TestAGapIsShownWhileNoAgentRuns(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.tick(Tick)
		h.wait(time.Hour)
		if gap := h.snapshot().Gap; gap != nil {
			t.Errorf("nothing was missed yet, but the gap is %+v", gap)
		}
		h.wait(2 * day)
		if gap := h.snapshot().Gap; gap == nil || gap.To.Sub(gap.From) != 2*day+time.Hour {
			t.Errorf("the gap is %+v", gap)
		}
	})
}

func TestACheckThatSpannedASleepIsRunAgain(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", broken)
		h.slowCheck("a", 10*time.Second)
		h.start()
		h.answer("a", notYet)
		h.sleep(10 * time.Minute)
		h.wait(15 * time.Second)
		h.wantChecks("a", 2)
		h.wantStatus("a", Waiting)
	})
}

func TestAClockSetBackStallsNothing(t *testing.T) {
	scenario(t, twoWatches, func(h *harness) {
		h.answer("b", met)
		h.channel("phone", refused)
		h.start()
		h.channel("phone", accepted)
		h.sleep(-365 * day)
		h.wait(time.Minute)
		h.wantChecks("a", 2)
		h.wantInbox("phone resolved b")
	})
}

func TestAnHourlyWatchKeepsRealHoursThroughDaylightSaving(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	for _, evening := range []time.Time{time.Date(2027, 3, 13, 22, 0, 0, 0, zone), time.Date(2027, 11, 6, 22, 0, 0, 0, zone)} {
		scenario(t, oneWatch, func(h *harness) {
			h.sleep(evening.Sub(h.now()))
			h.start()
			h.d.mu.Lock()
			h.d.files.zone = zone
			h.d.mu.Unlock()
			h.edit(oneWatch)
			for hour := 1; hour <= 8; hour++ {
				h.wait(time.Hour - time.Second)
				h.wantChecks("a", hour)
				h.wait(time.Second)
				h.wantChecks("a", hour+1)
			}
		})
	}
}

func TestAnHourlyTickNeverSkipsAnHourlyWatch(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.tick(Tick)
		h.wait(30 * time.Minute)
		h.tick(Tick)
		h.wantChecks("a", 1)
		h.wait(30*time.Minute - time.Second)
		h.tick(Tick)
		h.wantChecks("a", 2)
	})
}

func TestCron(t *testing.T) {
	scenario(t, oneWatch+"  cron: '0 9,15 * * *'\n", func(h *harness) {
		h.start()
		h.wantChecks("a", 1)
		h.wait(2*day - time.Second)
		h.wantChecks("a", 5)
	})
}

func TestAfterHoldsEvenAgainstRunAll(t *testing.T) {
	scenario(t, "", func(h *harness) {
		h.write(h.dir.Watches(), oneWatch+"  after: "+h.in(day)+"\n")
		h.start()
		h.do(TickAll, "")
		h.wait(day - time.Second)
		h.wantChecks("a", 0)
		h.wait(time.Second)
		h.wantChecks("a", 1)
	})
}

func TestUntilChecksOnceMoreAndExpires(t *testing.T) {
	scenario(t, "", func(h *harness) {
		until := "  until: " + h.in(90*time.Minute) + "\n"
		h.write(h.dir.Watches(), oneWatch+until+"- id: b\n  run: second\n"+until)
		h.start()
		h.wait(89 * time.Minute)
		h.answer("b", met)
		h.wait(time.Minute)
		h.wantInbox("phone expired a", "phone resolved b")
		h.wait(day)
		h.wantChecks("a", 3)
		if w := h.watch("a"); w.RetiredReason != Expired {
			t.Errorf("a is %+v", w)
		}

		h.edit(oneWatch + "  until: " + h.in(day) + "\n")
		h.wait(settleTime)
		h.wantStatus("a", Waiting)
		h.wantChecks("a", 4)
	})
}

func TestALastCheckThatFailsDoesNotExpire(t *testing.T) {
	scenario(t, oneWatch+"  until: 1999-06-01\n", func(h *harness) {
		h.answer("a", broken)
		h.start()
		h.wait(30 * time.Minute)
		h.wantChecks("a", 1)
		h.answer("a", met)
		h.wait(30 * time.Minute)
		h.wantInbox("phone resolved a")
	})
}

func TestRepeatTellsEachTimeItBecomesTrue(t *testing.T) {
	scenario(t, oneWatch+"  repeat: true\n", func(h *harness) {
		for _, result := range []question.Result{met, met, broken, met, notYet, met} {
			h.answer("a", result)
			h.tick(TickAll)
		}
		h.wantInbox("phone resolved a", "phone resolved a")
		h.wantStatus("a", Waiting)

		h.write(h.dir.Watches(), oneWatch)
		h.tick(TickAll)
		h.wantInbox("phone resolved a", "phone resolved a")
		h.wantStatus("a", Retired)
	})
}

func TestRepeatTellsOfEveryChangeAndGoesOnWhileUndelivered(t *testing.T) {
	scenario(t, oneWatch+"  changes: true\n  repeat: true\n  every: 10s\n", func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.wait(25 * time.Second)
		h.answer("a", notYet)
		h.channel("phone", accepted)
		h.wait(2 * time.Minute)
		h.wantInbox("phone resolved a", "phone resolved a", "phone resolved a")
		h.wantStatus("a", Waiting)
	})
}

func TestRepeatExpiresAfterItsLastNews(t *testing.T) {
	scenario(t, oneWatch+"  repeat: true\n  until: 1999-06-01\n", func(h *harness) {
		h.answer("a", met)
		h.tick(Tick)
		h.wantInbox("phone resolved a", "phone expired a")
		h.wantStatus("a", Retired)
	})
}

func TestRoutineChecksRarelyWriteAndIdlenessNever(t *testing.T) {
	scenario(t, oneWatch+"  every: 10s\n", func(h *harness) {
		h.start()
		h.wait(time.Hour)
		if h.saves > 13 {
			t.Errorf("%d saves for 360 checks", h.saves)
		}
		h.edit(oneWatch + "  every: 1d\n")
		h.wait(store.RoutineInterval)
		before := h.saves
		h.wait(20 * time.Hour)
		if h.saves != before {
			t.Errorf("%d saves while idle", h.saves-before)
		}
	})
}

func TestExpiryDoesNotHideUnreadNews(t *testing.T) {
	scenario(t, oneWatch+"  repeat: true\n  until: 2000-01-03\n", func(h *harness) {
		h.answer("a", met)
		h.start()
		h.wait(5 * day)
		h.wantInbox("phone resolved a", "phone expired a")
		h.wantText(h.arrivals()[1].Body, "its deadline, the end of Mon 3 Jan 2000,")
		if w := h.watch("a"); !w.Unread || w.News.Body != met.Evidence {
			t.Errorf("unread is %v, of %+v", w.Unread, w.News)
		}
	})
}

func TestACheckThatWaitsForItsTurnSaysSoAndTurnsRed(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.slowTurn("a", 20*time.Minute)
		h.start()
		h.wait(time.Minute)
		if w := h.watch("a"); !w.Overdue || w.Checking || w.Red() || h.now().Sub(*w.OverdueSince) != time.Minute {
			t.Errorf("a is %+v", w)
		}
		h.wait(10 * time.Minute)
		if w := h.watch("a"); !w.Red() {
			t.Errorf("a is %+v", w)
		}
		h.wantInbox("phone alert")
		h.wait(10 * time.Minute)
		h.wantRed(false)
	})
}

func TestRunNowGoesFirst(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.slowTurn("a", time.Hour)
		h.answer("a", met)
		h.start()
		began := h.now()
		if reply := h.do(Run, "a"); !reply.Check.Met || h.now().After(began) {
			t.Errorf("got %+v after %v", reply.Check, h.now().Sub(began))
		}
	})
}

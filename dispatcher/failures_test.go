package dispatcher

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

func TestThreeErrorsLatchAndAlertOnce(t *testing.T) {
	scenario(t, oneWatch+"  every: 1d\n", func(h *harness) {
		h.answer("a", broken)
		h.start()
		h.wait(time.Hour)
		h.wantStatus("a", Failing)
		h.wantRed(false)
		h.wait(time.Hour + outbox.AlertWindow)
		h.wantInbox("phone alert a")
		h.wantText(h.arrivals()[0].Body, "status 500; mend it")

		h.crash()
		h.wantRed(true)
		h.start()
		h.wait(3 * day)
		h.wantInbox("phone alert a")

		h.answer("a", notYet)
		h.wait(time.Hour)
		if w := h.watch("a"); w.AlertPending || w.ConsecutiveErrors != 0 || w.LastError != "" {
			t.Errorf("a is %+v", w)
		}
	})
}

func TestRetiringClearsTheLatch(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", broken)
		h.start()
		h.wait(3 * time.Hour)
		h.wantRed(true)
		h.do(Retire, "a")
		h.wantRed(false)
	})
}

func TestAlertsRaisedTogetherGoTogether(t *testing.T) {
	scenario(t, twoWatches+"- {id: c, run: x, notify: [phone, mail]}\n", func(h *harness) {
		for _, id := range []string{"a", "b", "c"} {
			h.answer(id, broken)
		}
		h.slowCheck("b", time.Second)
		h.start()
		h.wait(2*time.Hour + time.Minute)
		h.wantInbox("phone alert a,b,c", "mail alert c")
	})
}

func TestATickSendsItsAlertsBeforeItEnds(t *testing.T) {
	scenario(t, twoWatches, func(h *harness) {
		h.answer("a", broken)
		h.answer("b", broken)
		start := h.now()
		for range 3 {
			h.tick(TickAll)
		}
		h.wantInbox("phone alert a,b")
		if took := h.now().Sub(start); took >= outbox.AlertWindow {
			t.Errorf("the ticks waited %v", took)
		}
	})
}

func TestOneAlertADayForTheSameCause(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		flap := func(result question.Result) {
			for _, r := range []question.Result{notYet, result, result, result} {
				h.answer("a", r)
				h.tick(TickAll)
			}
		}
		flap(failure("timeout"))
		flap(broken)
		flap(broken)
		h.wantInbox("phone alert a", "phone alert a")
		h.wantRed(true)

		h.wait(day)
		h.tick(Tick)
		h.wantInbox("phone alert a", "phone alert a", "phone alert a")
	})
}

func TestAnUnsentAlertIsDroppedOnRecovery(t *testing.T) {
	scenario(t, twoWatches, func(h *harness) {
		h.answer("a", broken)
		h.answer("b", broken)
		h.channel("phone", refused)
		for range 3 {
			h.tick(TickAll)
		}
		h.answer("a", notYet)
		h.channel("phone", accepted)
		h.tick(TickAll)
		h.wantInbox("phone alert b")

		h.answer("a", broken) // it was never told, so the daily limit does not hold it back
		for range 3 {
			h.tick(TickAll)
		}
		h.wantInbox("phone alert b", "phone alert a")
	})
}

func TestAnAlertThatIsStuckGoesToTheFallback(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", broken)
		h.channel("phone", refused)
		h.start()
		h.wait(day)
		h.wantInbox("backup alert a")
	})
}

func TestAnInvalidEntryIsRedAtOnceAndAlertsOnItsOwnChannel(t *testing.T) {
	scenario(t, "- id: a\n  rnu: x\n  notify: mail\n- id: b\n  run: second\n", func(h *harness) {
		h.answer("b", met)
		h.start()
		h.wantStatus("a", Invalid)
		h.wantRed(true)
		h.wait(day)
		h.wantInbox("phone resolved b", "mail alert a")
		h.wantChecks("a", 0)

		h.edit(twoWatches)
		h.wait(settleTime)
		h.wantRed(false)
	})
}

func TestARepairIsCheckedAtOnce(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", broken)
		h.start()
		h.answer("a", notYet)
		h.edit(oneWatch + "  timeout: 5m\n")
		h.wait(settleTime)
		h.wantStatus("a", Waiting)
	})
}

func TestAMendedEntryDoesNotStayRedUntilItsAfter(t *testing.T) {
	scenario(t, "- {id: a, rnu: x, after: 2090-01-01}\n", func(h *harness) {
		h.start()
		h.wait(day)
		h.edit("- {id: a, run: x, after: 2090-01-01}\n")
		h.wantStatus("a", Waiting)
		h.wantRed(false)
		h.wait(day)
		h.wantChecks("a", 0)
	})
}

func TestAServersRetryAfterDelaysTheNextCheck(t *testing.T) {
	scenario(t, oneWatch+"  every: 1m\n", func(h *harness) {
		h.answer("a", question.Result{Failure: &question.Failure{Problem: problem.New("", "429"), RetryAfter: day}})
		h.start()
		h.wait(time.Hour - time.Second)
		h.wantChecks("a", 1)
		h.wait(time.Second)
		h.wantChecks("a", 2)
	})
}

func unreachable(host string) question.Result {
	return question.Result{Failure: &question.Failure{Problem: problem.New("connect", "network is unreachable"), Unreachable: host}}
}

func TestBeingOfflineIsNobodysError(t *testing.T) {
	var watches strings.Builder
	var ids []string
	for i := range 10 {
		ids = append(ids, fmt.Sprint("w", i))
		fmt.Fprintf(&watches, "- {id: w%d, run: x}\n", i)
	}
	scenario(t, watches.String(), func(h *harness) {
		all := func(result func(id string) question.Result) {
			for _, id := range ids {
				h.answer(id, result(id))
			}
		}
		online := func(id string) question.Result { return question.Result{Answered: id} }
		all(online)
		h.start()
		all(unreachable)
		h.wait(90 * time.Minute)
		for _, w := range h.snapshot().Watches {
			if !w.Offline || w.ConsecutiveErrors != 0 || w.LastError == "" {
				t.Fatalf("got %+v", w)
			}
		}
		all(online)
		h.wait(5 * time.Minute)
		for _, w := range h.snapshot().Watches {
			if w.Offline || w.Status != Waiting {
				t.Fatalf("got %+v", w)
			}
		}
		h.wantInbox()
	})
}

func TestADeadHostCountsWhenAnotherAnswers(t *testing.T) {
	for name, slow := range map[string]string{"answer first": "a", "failure first": "b"} {
		t.Run(name, func(t *testing.T) {
			scenario(t, twoWatches, func(h *harness) {
				h.answer("a", unreachable("dead.example"))
				h.answer("b", question.Result{Answered: "live.example"})
				h.slowCheck(slow, time.Second)
				for range 3 {
					h.wait(time.Second)
					h.tick(TickAll)
				}
				h.wantInbox("phone alert a")
			})
		})
	}
}

func TestOfflineCountsAfterADayAwake(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", unreachable("dead.example"))
		h.start()
		for range 23 {
			h.wait(time.Hour)
			h.sleep(day)
		}
		if w := h.watch("a"); w.ConsecutiveErrors != 0 {
			t.Fatalf("sleep was counted: %+v", w)
		}
		h.wait(6 * time.Hour)
		h.wantInbox("phone alert a")
	})
}

func TestAModelThatIsDownIsOneAlert(t *testing.T) {
	scenario(t, "- {id: a, run: x, every: 10m}\n- {id: b, run: x}\n", func(h *harness) {
		h.answer("a", failure("model"))
		h.answer("b", failure("model"))
		h.start()
		h.wait(5 * time.Hour)
		h.crash()
		h.start()
		h.wantFault("model; mend it")
		h.wait(2 * day)
		h.wantInbox("phone alert")

		h.answer("a", notYet)
		h.answer("b", broken)
		h.wait(2 * time.Hour)
		h.wantInbox("phone alert", "phone alert b")
		if faults := h.snapshot().Faults; len(faults) > 0 {
			t.Errorf("the model is back, but there are %v", faults)
		}
	})
}

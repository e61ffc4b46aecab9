package dispatcher

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"apollobar/notifiers"
)

const chatty = oneWatch + "  changes: true\n  repeat: true\n  every: 10s\n"

// manyWatches are w0, w1 and so on.
func manyWatches(n int, keys string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "- {id: w%d, run: x%s}\n", i, keys)
	}
	return text.String()
}

func (h *harness) answerMany(n int) {
	for i := range n {
		h.answer(fmt.Sprint("w", i), met)
	}
}

func (h *harness) arrivalsOn(channel string) []arrival {
	return slices.DeleteFunc(h.arrivals(), func(a arrival) bool { return a.channel != channel })
}

func (h *harness) attemptsOn(channel string) (n int) {
	h.with(func() { n = len(h.attempts[channel]) })
	return n
}

func TestABacklogArrivesPromptlyInOrderWithOneAlert(t *testing.T) {
	scenario(t, chatty, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.wait(4 * time.Minute)
		h.channel("phone", accepted)
		h.wait(45 * time.Second)
		got := h.arrivalsOn("phone")
		if len(got) != 29 || !slices.IsSortedFunc(got, func(a, b arrival) int { return a.ObservedAt.Compare(b.ObservedAt) }) {
			t.Errorf("%d of 29 messages arrived, or not oldest first", len(got))
		}
		if alerts := len(h.arrivalsOn("backup")); alerts != 1 {
			t.Errorf("%d alerts for one outage", alerts)
		}
		h.wantRed(false)

		h.channel("phone", refused)
		h.wait(4 * time.Minute)
		if alerts := len(h.arrivalsOn("backup")); alerts != 2 {
			t.Errorf("%d alerts for two outages", alerts)
		}
	})
}

func TestRetryAfterHoldsTheWholeChannel(t *testing.T) {
	scenario(t, manyWatches(500, ""), func(h *harness) {
		h.answerMany(500)
		h.channel("phone", notifiers.Result{Outcome: notifiers.Failed, RC: 429, RetryAfter: time.Hour})
		h.start()
		h.wait(10 * time.Minute)
		h.crash()
		h.start()
		h.channel("phone", accepted)
		h.wait(50*time.Minute - time.Second)
		if n := h.attemptsOn("phone"); n > 8 {
			t.Errorf("%d requests to a channel that asked for an hour's wait", n)
		}
		h.wantRed(true)
		h.wait(time.Minute)
		if news, alerts := len(h.arrivalsOn("phone")), len(h.arrivalsOn("backup")); news != 500 || alerts != 1 {
			t.Errorf("%d messages and %d alerts arrived", news, alerts)
		}
	})
}

func TestADeadChannelIsProbedNotHammered(t *testing.T) {
	scenario(t, manyWatches(200, ""), func(h *harness) {
		h.answerMany(200)
		h.channel("phone", refused)
		h.start()
		h.wait(10 * time.Minute)
		if n := h.attemptsOn("phone"); n > 40 {
			t.Errorf("%d requests in ten minutes", n)
		}
		if !h.watch("w199").Red() {
			t.Error("news that waits behind the outage is not red")
		}
		h.channel("phone", accepted)
		h.wait(time.Minute)
		if news, alerts := len(h.arrivalsOn("phone")), len(h.arrivalsOn("backup")); news != 200 || alerts != 1 {
			t.Errorf("%d messages and %d alerts arrived", news, alerts)
		}
	})
}

func TestRefusedMessagesHoldUpNoOtherWatch(t *testing.T) {
	for _, n := range []int{1, 5} {
		scenario(t, manyWatches(n, "")+oneWatch, func(h *harness) {
			h.answerMany(n)
			h.refuses = func(m notifiers.Message) bool { return m.Kind == notifiers.Resolved && m.ID != "a" }
			h.start()
			h.wait(day + 30*time.Minute)
			h.answer("a", met)
			h.wait(30*time.Minute + 10*time.Second)
			h.wantStatus("a", Retired)
			h.wait(day)
			if alerts := len(h.arrivalsOn("backup")); alerts != 1 {
				t.Errorf("%d alerts for %d refused messages", alerts, n)
			}
		})
	}
}

func TestASendThatOutlivesItsTimeoutIsRedAndLetsTheAgentStop(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.slowSend("phone", 100*day)
		h.start()
		h.wait(50 * time.Second)
		h.wantRed(false)
		h.wait(time.Minute)
		h.wantRed(true)
		if pending := h.watch("a").Pending; !pending[0].Overlong {
			t.Errorf("pending: %+v", pending)
		}
		began := h.now()
		if err := h.stop(); err != nil || h.now().Sub(began) > 0 {
			t.Errorf("stopping took %v: %v", h.now().Sub(began), err)
		}
	})
}

func TestDismissedNewsCanStillBeRead(t *testing.T) {
	scenario(t, chatty, func(h *harness) {
		h.channel("phone", refused)
		for i := range 25 {
			result := met
			result.Evidence = fmt.Sprint(i)
			h.answer("a", result)
			h.tick(TickAll)
		}
		h.answer("a", notYet)
		if err := h.pass(Dismiss, "a"); err != nil {
			t.Fatal(err)
		}
		h.start()
		detail, err := h.d.Detail("a")
		if err != nil || len(detail.EarlierNews) != 19 {
			t.Fatalf("%d earlier pieces: %v", len(detail.EarlierNews), err)
		}
		for i, news := range append(detail.EarlierNews, *detail.News) {
			if news.Body != fmt.Sprint(i+5) {
				t.Errorf("piece %d is %q", i, news.Body)
			}
		}
	})
}

func TestARateLimitSlowsABacklogNoMoreThanItAsks(t *testing.T) {
	for _, watches := range []int{1, 20} {
		scenario(t, manyWatches(watches, ""), func(h *harness) {
			h.answerMany(watches)
			h.channel("phone", notifiers.Result{Outcome: notifiers.Failed, RC: 429, RetryAfter: 2 * time.Second})
			h.start()
			h.channel("phone", accepted)
			h.wait(3 * time.Second)
			if n := len(h.arrivals()); n != watches {
				t.Errorf("%d of %d messages had arrived a second after the wait", n, watches)
			}
		})
	}
}

func TestAChannelThatKeepsAskingForAShortWaitIsNotHammered(t *testing.T) {
	for watches, most := range map[int]int{1: 8, 500: 330} {
		scenario(t, manyWatches(watches, ""), func(h *harness) {
			h.answerMany(watches)
			h.channel("phone", notifiers.Result{Outcome: notifiers.Failed, RC: 429, RetryAfter: time.Second})
			h.start()
			h.wait(time.Hour)
			if n := h.attemptsOn("phone"); n > most {
				t.Errorf("%d requests in an hour for %d messages", n, watches)
			}
		})
	}
}

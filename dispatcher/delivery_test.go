package dispatcher

import (
	"slices"
	"testing"
	"time"

	"apollobar/internal/question"
	"apollobar/internal/sender"
	"apollobar/notifiers"
)

const (
	oneWatch    = "- id: a\n  run: first\n"
	twoChannels = "- id: a\n  run: first\n  notify: [phone, mail]\n"
	twoWatches  = oneWatch + "- id: b\n  run: second\n"
)

func TestResolvesTellsOnceAndRetires(t *testing.T) {
	scenario(t, twoWatches, func(h *harness) {
		h.start()
		h.answer("a", met)
		h.wait(time.Hour - time.Nanosecond)
		h.wantInbox()
		h.wait(time.Nanosecond)
		h.wantInbox("phone resolved a")

		h.wait(5 * time.Hour)
		h.wantInbox("phone resolved a")
		h.wantChecks("a", 2)
		h.wantStatus("b", Waiting)
		if w := h.watch("a"); w.RetiredReason != Resolved || !w.Unread || w.NextDue != nil {
			t.Errorf("a is %+v", w)
		}
		if m := h.arrivals()[0]; m.Title != "a" || m.Body != "it happened" || m.Key == "" {
			t.Errorf("the message is %+v", m)
		}
		if len(h.receipts) != 0 {
			t.Errorf("receipts were left: %v", h.receipts)
		}
	})
}

func TestBackoffRunsFromAMinuteToAnHour(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.wait(3*time.Hour + 3*time.Minute)
		var gaps []int
		for i, at := range h.attempts["phone"][1:] {
			gaps = append(gaps, int(at.Sub(h.attempts["phone"][i]).Round(time.Second).Minutes()))
		}
		if want := []int{1, 2, 4, 8, 16, 32, 60, 60}; !slices.Equal(gaps, want) {
			t.Errorf("minutes between attempts: %v, want %v", gaps, want)
		}
		h.wantChecks("a", 1)
	})
}

func TestRetryAfterIsHonoured(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", notifiers.Result{Outcome: notifiers.Failed, RC: 429, RetryAfter: 10 * time.Minute})
		h.start()
		h.channel("phone", accepted)
		h.wait(10*time.Minute - time.Second)
		h.wantInbox()
		h.wait(time.Second)
		h.wantInbox("phone resolved a")
	})
}

func TestOneDeadChannelNeitherDelaysNorRepeatsAnother(t *testing.T) {
	scenario(t, twoChannels, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.slowSend("phone", 30*time.Second)
		h.start()
		h.wantInbox("mail resolved a")

		h.wait(40 * time.Second)
		h.crash()
		h.answer("a", notYet) // a recorded message is delivered even if the condition has passed
		h.channel("phone", accepted)
		h.start()
		if w := h.watch("a"); w.Status != Delivering || len(w.Pending) != 1 || w.Pending[0].Error != refused.Error {
			t.Fatalf("a is %+v", w)
		}
		h.wait(2 * time.Minute)
		h.wantInbox("mail resolved a", "phone resolved a")
		h.wantStatus("a", Retired)
		h.wantChecks("a", 1)

		early, late := h.arrivals()[0], h.arrivals()[1]
		if early.Key != late.Key || early.Body != "it happened" {
			t.Errorf("got %+v and %+v", early, late)
		}
		h.wantText(late.Body, "Seen "+early.ObservedAt.Format(momentLayout), "it happened")
	})
}

func TestChronicFailureGoesRedAndTellsTheFallbackOnce(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.wait(3*time.Minute - time.Second)
		h.wantRed(false)
		h.wait(3 * day)
		h.wantRed(true)
		h.wantInbox("backup alert a")
		h.wantText(h.arrivals()[0].Body, "it happened", "phone", refused.Error)

		h.channel("phone", accepted)
		h.wait(time.Hour)
		h.wantInbox("backup alert a", "phone resolved a")
		h.wantRed(false)
	})
}

func TestFallbackIsNeverTheFailingChannelAndRaisesNoAlert(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.write(h.dir.Config(), "notify: [phone]\nfallback: [phone, backup, mail]\n"+testConfig[len("notify: [phone]\nfallback: [backup]\n"):])
		h.answer("a", met)
		h.channel("phone", refused)
		h.channel("backup", refused)
		h.start()
		h.wait(day)
		h.wantInbox("mail alert a")

		h.channel("phone", accepted)
		h.do(Run, "a")
		h.channel("backup", accepted)
		h.wait(day)
		h.wantInbox("mail alert a", "phone resolved a") // the unsent alert went with its cause
	})
}

func TestUnknownIsRepeatedOnceWithALabel(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", doubtful)
		h.start()
		h.wait(time.Minute - time.Second)
		h.wantInbox("phone resolved a")
		h.wait(day)
		h.do(TickAll, "")
		h.wantInbox("phone resolved a", "phone resolved a?", "backup alert a")
		h.wantRed(true)
		if got := h.arrivals()[1].Title; got != "a (possible repeat)" {
			t.Errorf("the repeat's title is %q", got)
		}

		h.channel("phone", accepted)
		h.do(Run, "a")
		h.wantInbox("phone resolved a", "phone resolved a?", "backup alert a", "phone resolved a?")
		h.wantRed(false)
	})
}

func TestARepeatThatCertainlyFailedIsStillOwed(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", doubtful)
		h.tick(Tick)
		h.channel("phone", refused)
		h.tick(TickAll)
		h.channel("phone", accepted)
		h.tick(TickAll)
		h.wantInbox("phone resolved a", "phone resolved a?")
		h.wantStatus("a", Retired)
	})
}

func TestASenderOutlivesItsDispatcher(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.slowSend("phone", 20*time.Second)
		h.start()
		h.crash()
		h.tick(TickAll)
		h.wantInbox("phone resolved a")
		h.wantStatus("a", Retired)
		h.wantChecks("a", 1)
	})
}

func TestASenderKilledInMidSendIsAnUnknown(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.slowSend("phone", 20*time.Second)
		h.start()
		h.crash()
		h.killSenders()
		h.tick(Tick)
		h.wantInbox("phone resolved a")
		h.tick(TickAll)
		h.wantInbox("phone resolved a", "phone resolved a?")
	})
}

func TestAReceiptThatNeverStartedIsSentAgainUnlabelled(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.slowSend("phone", time.Second)
		h.start()
		h.crash()
		h.killSenders()
		for _, receipt := range h.receipts {
			receipt.report = sender.Report{}
		}
		h.channel("phone", accepted)
		h.tick(Tick)
		h.wantInbox("phone resolved a")
	})
}

func TestStoppingLetsASendFinish(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.slowSend("phone", 20*time.Second)
		h.start()
		if err := h.stop(); err != nil {
			t.Fatal(err)
		}
		h.wantStatus("a", Retired)
	})
}

func TestDismissGivesUpAndRetires(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.wait(time.Hour)
		h.do(Dismiss, "a")
		h.channel("phone", accepted)
		h.wait(day)
		h.wantInbox("backup alert a")
		h.wantRed(false)
		if w := h.watch("a"); w.RetiredReason != Resolved || w.Unread {
			t.Errorf("a is %+v", w)
		}
	})
}

func TestReadingNewsLeavesItsDeliveriesAlone(t *testing.T) {
	scenario(t, twoChannels, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		if _, err := h.d.Do(h.t.Context(), Request{Action: MarkRead, Key: h.arrivals()[0].Key}); err != nil {
			t.Fatal(err)
		}
		if w := h.watch("a"); w.Unread || w.Status != Delivering {
			t.Errorf("a is %+v", w)
		}
	})
}

func TestMendingAMisspeltChannelDeliversTheNews(t *testing.T) {
	scenario(t, oneWatch+"  notify: [mail, phnoe]\n", func(h *harness) {
		h.answer("a", met)
		h.channel("phnoe", refused)
		h.start()
		h.edit(oneWatch + "  notify: [mail, phone]\n")
		h.wait(settleTime)
		h.wantInbox("mail resolved a", "phone resolved a")
		h.wantStatus("a", Retired)
	})
}

func TestEditingTheConfigRetriesAFailedDeliverySoon(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.wait(10 * time.Minute)
		h.channel("phone", accepted)
		h.write(h.dir.Config(), testConfig+"# mended\n")
		h.refresh()
		h.wait(settleTime)
		h.wantStatus("a", Retired)
	})
}

func TestNewsOfADeletedEntryIsDeliveredOrShown(t *testing.T) {
	scenario(t, twoWatches, func(h *harness) {
		h.answer("b", met)
		h.channel("phone", refused)
		h.start()
		h.edit(oneWatch)
		h.wait(time.Hour)
		h.wantText(h.snapshot().Faults[0].Text, "deleted watch b", "phone")
		h.channel("phone", accepted)
		h.wait(time.Hour)
		h.wantRed(false)
		h.edit(twoWatches)
		h.wait(day)
		h.wantInbox("backup alert b", "phone resolved b")
	})
}

func TestLinks(t *testing.T) {
	const watches = `
- {id: page, url: "https://me:pw@a.example/p?size=4&token=abc#top", contains: x}
- {id: app, url: "https://a.example/#access_token=abc", contains: x}
- {id: feed, url: "https://a.example/feed", new_item: true}
- {id: own, url: "https://a.example/feed", new_item: true, link: "https://a.example/mine"}
`
	scenario(t, watches, func(h *harness) {
		item := question.Result{Met: true, Link: "https://a.example/item"}
		h.answer("page", met)
		h.answer("app", met)
		h.answer("feed", item)
		h.answer("own", item)
		h.tick(Tick)
		h.wantInbox("phone resolved page", "phone resolved app", "phone resolved feed", "phone resolved own")
		want := map[string]string{"page": "https://a.example/p?size=4#top", "app": "https://a.example/", "feed": item.Link, "own": "https://a.example/mine"}
		for _, m := range h.arrivals() {
			if m.Link != want[m.ID] {
				t.Errorf("%s links to %q, want %q", m.ID, m.Link, want[m.ID])
			}
		}
	})
}

func TestNewsOfNoWatchHasTheSamePromise(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.channel("phone", refused)
		h.open(false)
		reply, err := h.d.Do(h.t.Context(), Request{Action: Tell, Channel: "phone,mail", News: &News{Title: "make", Body: "exited 0"}})
		if err != nil || len(reply.Pending) != 1 || reply.Pending[0].Channel != "phone" {
			t.Fatalf("got %+v, %v", reply, err)
		}
		h.crash()
		h.start()
		h.wait(time.Hour)
		h.wantFault(`"make" is stuck on phone`)
		h.channel("phone", accepted)
		h.wait(time.Hour)
		h.wantInbox("mail resolved", "backup alert", "phone resolved")
		h.wantRed(false)
	})
}

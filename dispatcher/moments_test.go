package dispatcher

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/check"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

var (
	bothByDefault = strings.Replace(testConfig, "notify: [phone]", "notify: [phone, mail]", 1)
	wrongConfigs  = map[string]string{
		"empty":       "",
		"cut short":   "# Channels\n",
		"loses phone": "notify: [mail]\nchannels:\n  mail: {type: command, run: cat}\n",
	}
)

func (h *harness) configure(config string) {
	h.write(h.dir.Config(), config)
	h.refresh()
}

func TestAConfigThatIsWrongForAMomentRedirectsNothing(t *testing.T) {
	for name, wrong := range wrongConfigs {
		t.Run(name, func(t *testing.T) {
			scenario(t, twoWatches, func(h *harness) {
				h.write(h.dir.Config(), bothByDefault)
				h.answer("a", met)
				h.channel("phone", refused)
				h.start()
				h.wait(10 * time.Second)

				h.configure(wrong)
				h.answer("b", met)
				h.click(Run, "b")
				h.wait(500 * time.Millisecond)
				h.channel("phone", accepted)
				h.configure(bothByDefault)
				h.wait(2 * time.Minute)
				h.wantInbox("phone resolved a", "mail resolved a", "phone resolved b", "mail resolved b")
				h.wantRed(false)
			})
		})
	}
}

func TestNewsForAChannelThatWasDeletedIsRedUntilRunNow(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.channel("phone", refused)
		h.start()
		h.configure(wrongConfigs["loses phone"])
		h.wait(time.Hour)
		h.wantRed(true)
		h.wantInbox("native alert a")
		h.do(Run, "a")
		h.wantInbox("native alert a", "mail resolved a")
		h.wantStatus("a", Retired)
	})
}

func TestAnEntryThatIsCutShortForAMomentRetiresNothing(t *testing.T) {
	scenario(t, oneWatch+"  repeat: true\n", func(h *harness) {
		h.answer("a", met)
		h.slowSend("phone", time.Second)
		h.start()
		h.edit(oneWatch)
		h.wait(2 * time.Second)
		h.edit(oneWatch + "  repeat: true\n")
		h.wait(time.Minute)
		h.wantStatus("a", Waiting)
	})
}

func TestAnEmptiedListIsAFaultWhileWatchesWait(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		h.edit("")
		h.wait(90 * time.Minute)
		h.wantFault("watches.yaml is empty", "restore it")
		h.wantChecks("a", 2)
		h.crash()
		h.start()
		h.wantFault("watches.yaml is empty")
		h.wantInbox("phone alert")

		h.edit("# none\n")
		h.wantRed(false)
	})
}

func TestRemovingTheLastWatchIsNoFault(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		h.do(Remove, "a")
		h.wait(time.Hour)
		h.wantRed(false)
	})
}

// showing makes a watch a `changes` watch of this text.
func (h *harness) showing(id, text string) { h.with(func() { h.texts[id] = text }) }

func digestOf(text string) string { return fmt.Sprintf("%.18x", sha256.Sum256([]byte(text))) }

func judgeChange(job check.Job, text string) question.Result {
	memory := job.Memory
	if job.Recall != nil {
		memory.Baseline = job.Recall()
	}
	if memory.Rendered != job.Watch.Rendered() {
		memory = question.Memory{Rendered: job.Watch.Rendered()}
	}
	old := memory.Baseline
	memory.Baseline.Digest, memory.Baseline.Text = digestOf(text), text
	changed := old.Digest != "" && old.Digest != memory.Baseline.Digest
	return question.Result{Met: changed, Evidence: old.Text + " → " + text, Memory: memory, NewBaseline: old.Text != text}
}

func TestAnEditThatIsUndoneWithinADayFindsItsQuestionAsItWas(t *testing.T) {
	const (
		before = "- {id: a, run: x, below: 300}\n- {id: b, url: 'https://b.example', select: p, changes: true}\n"
		edited = "- {id: a, run: x, below: 200}\n- {id: b, url: 'https://b.example', select: h1, changes: true}\n"
	)
	for away, want := range map[time.Duration][]string{
		23 * time.Hour: {"phone resolved a", "phone resolved b"},
		25 * time.Hour: {"phone resolved a", "phone resolved a"},
	} {
		scenario(t, before, func(h *harness) {
			h.answer("a", met)
			h.showing("b", "May")
			h.tick(Tick)

			h.answer("a", notYet)
			h.showing("b", "a heading")
			h.write(h.dir.Watches(), edited)
			h.tick(Tick)
			h.wait(away)

			h.answer("a", met)
			h.showing("b", "June")
			h.write(h.dir.Watches(), before)
			h.tick(TickAll)
			h.wait(2 * day)
			h.tick(TickAll)
			h.wantInbox(want...)
			h.wantStatus("a", Retired)
		})
	}
}

func TestNewsThatArrivesWhileItsQuestionIsAwayStillRetiresIt(t *testing.T) {
	const before = oneWatch + "  changes: true\n"
	scenario(t, before, func(h *harness) {
		h.answer("a", met)
		h.slowSend("phone", 20*time.Second)
		h.start()
		h.answer("a", notYet)
		h.edit("- {id: a, run: other}\n")
		h.wait(time.Minute)
		h.edit(before)
		h.wantStatus("a", Retired)
	})
}

func TestUndoingAnEditOfRenderKeepsTheBaseline(t *testing.T) {
	const plain = "- id: a\n  url: https://a.example\n  changes: true\n"
	scenario(t, plain, func(h *harness) {
		for _, step := range [][2]string{{plain, "May"}, {plain + "  render: true\n", "May, rendered"}, {plain, "June"}} {
			h.write(h.dir.Watches(), step[0])
			h.showing("a", step[1])
			h.tick(TickAll)
		}
		h.wantInbox("phone resolved a")
		h.wantText(h.arrivals()[0].Body, "May → June")
	})
}

func TestUndoingALaterDeadlineDoesNotExpireAgain(t *testing.T) {
	const expired = oneWatch + "  until: 1999-06-01\n"
	scenario(t, expired, func(h *harness) {
		for _, watches := range []string{expired, oneWatch + "  until: 2090-01-01\n", expired} {
			h.write(h.dir.Watches(), watches)
			h.tick(TickAll)
		}
		h.wantInbox("phone expired a")
		h.wantStatus("a", Retired)
	})
}

func TestRevivingAnExpiredWatchIsRefused(t *testing.T) {
	scenario(t, oneWatch+"  until: 1999-06-01\n", func(h *harness) {
		h.start()
		_, err := h.d.Do(h.t.Context(), Request{Action: Revive, ID: "a"})
		if p, ok := errors.AsType[*problem.Problem](err); !ok || p.Key != "until" || !strings.Contains(p.Error(), "until") {
			t.Errorf("got %v", err)
		}
		h.wait(day)
		h.wantInbox("phone expired a")
	})
}

func TestTheNewerOfStateAndMirrorWins(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.tick(Tick)
		older := h.read(h.dir.State())
		h.answer("a", met)
		h.tick(TickAll)

		h.write(h.dir.Mirror(), older) // as a kill between the two writes leaves it
		h.tick(TickAll)
		h.wantRed(false)

		h.write(h.dir.Mirror(), h.read(h.dir.State()))
		h.write(h.dir.State(), older)
		h.tick(TickAll)
		h.wantInbox("phone resolved a", "phone alert")
		h.wantFault("older than its mirror")
	})
}

func TestAnEmptiedListIsAFaultWhileAWatchHasYetToStart(t *testing.T) {
	scenario(t, oneWatch+"  after: 2030-01-01\n", func(h *harness) {
		h.start()
		h.edit("")
		h.wantFault("watches.yaml is empty")
		h.wait(time.Minute)
		h.crash()
		h.start()
		h.wantFault("watches.yaml is empty")
	})
}

func TestAConfigThatIsWrongForAMomentRedirectsNoAlert(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		h.d.ReportFault("other", errors.New("trouble"))
		h.wait(outbox.AlertWindow - 100*time.Millisecond)
		h.configure("")
		h.wait(500 * time.Millisecond)
		h.configure(testConfig)
		h.wait(time.Minute)
		h.wantInbox("phone alert")
	})
}

func TestRetiredNewsIsNotRedirected(t *testing.T) {
	scenario(t, oneWatch+"  notify: [phnoe]\n", func(h *harness) {
		h.answer("a", met)
		h.channel("phnoe", refused)
		h.slowSend("phnoe", 20*time.Second)
		h.start()
		h.edit(oneWatch + "  notify: [phone]\n")
		h.do(Retire, "a")
		h.wait(time.Hour)
		h.wantInbox()
	})
}

func TestTellSaysThatItsMessageWaitsForTheConfig(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		h.configure("")
		if reply := h.ask(Request{Action: Tell, News: &News{Title: "Done"}}); len(reply.Pending) != 1 || !strings.Contains(reply.Pending[0].Error, "config.yaml") {
			t.Errorf("got %+v", reply)
		}
		h.crash()
		h.write(h.dir.Config(), testConfig)
		h.start()
		h.wantInbox("phone resolved")
	})
}

package dispatcher

import (
	"context"
	"strings"
	"testing"
	"time"

	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
)

// askTwice has the dispatcher die before its answer arrives, and asks the next one a while later.
func (h *harness) askTwice(req Request) Reply {
	h.t.Helper()
	req.Token = "token"
	_, _ = h.d.Do(context.Background(), req) // whatever it says is not heard
	h.crash()
	h.fillDisk(false)
	h.start()
	h.wait(time.Minute)
	req.Resent = true
	defer h.wait(time.Minute)
	return h.ask(req)
}

func TestARequestThatComesAgainHasItsEffectsOnce(t *testing.T) {
	for name, test := range map[string]func(h *harness){
		"tell": func(h *harness) {
			h.askTwice(Request{Action: Tell, News: &News{Title: "Done"}})
			h.wantInbox("phone resolved")
		},
		"revive": func(h *harness) {
			h.do(Retire, "a")
			h.answer("a", met)
			if h.askTwice(Request{Action: Revive, ID: "a"}).Unchanged {
				h.t.Error("it says that nothing changed")
			}
			h.wantInbox("phone resolved a")
		},
		"add": func(h *harness) {
			h.answer("b", met)
			h.askTwice(Request{Action: Add, Draft: new(watch.NewDraft("id", "b", "run", "y")), Unique: true})
			h.wantInbox("phone resolved b")
		},
		"update": func(h *harness) {
			h.askTwice(Request{Action: Update, ID: "a", Draft: new(watch.NewDraft("id", "b", "run", "y"))})
			h.wantStatus("b", Waiting)
		},
		"remove": func(h *harness) {
			h.edit(oneWatch + "- {id: b, run: y}\n")
			h.askTwice(Request{Action: Remove, ID: "b"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, oneWatch, func(h *harness) {
				h.start()
				test(h)
			})
		})
		if name == "revive" {
			continue
		}
		t.Run(name+", which never reached the state", func(t *testing.T) {
			scenario(t, oneWatch, func(h *harness) {
				h.start()
				h.with(func() { h.diskFull, h.d.quietUntil = true, time.Now().Add(time.Hour) })
				test(h)
			})
		})
	}
}

func TestAMessageThatCannotBeRecordedIsTakenBackUnlessItIsPatient(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		h.fillDisk(true)
		req := Request{Action: Tell, Token: "token", News: &News{Title: "Done"}}
		if _, err := h.d.Do(context.Background(), req); err == nil || problem.From(err).Class != Unrecorded || strings.Contains(err.Error(), "waits") {
			t.Fatalf("got %v", err)
		}
		req.Action = TellAnyway
		h.ask(req)
		h.ask(Request{Action: Tell, Channel: "mail", News: req.News, Patient: true})
		h.fillDisk(false)
		h.wait(time.Hour)
		h.wantInbox("phone resolved", "phone alert", "mail resolved")
	})
}

func TestATickThatCannotSaveDoesNotSayThatNewsWaits(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.fillDisk(true)
		if err := h.pass(Tick, ""); err == nil || strings.Contains(err.Error(), "waits") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAWatchThatResolvedAfterATryIsNotArmedByIt(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		tried := h.now()
		h.wait(time.Second)
		h.answer("a", met)
		h.do(Run, "a")
		h.ask(Request{Action: Update, ID: "a", Draft: &h.d.files.byID["a"].Draft, NotYetAt: tried})
		h.wantStatus("a", Retired)
		h.wantInbox("phone resolved a")
	})
}

package dispatcher

import (
	"errors"
	"testing"
	"time"

	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
)

func TestOnlyANewQuestionRepeatsAMessage(t *testing.T) {
	for edited, messages := range map[string]int{
		"- id: a\n  run: other\n":                        2,
		oneWatch + "  contains: x\n":                     2,
		oneWatch + "  title: New\n  every: 10s\n":        1,
		oneWatch + "  repeat: true\n  notify: [phone]\n": 1,
		oneWatch + "  until: 2001-01-01\n":               1,
	} {
		scenario(t, oneWatch, func(h *harness) {
			h.answer("a", met)
			h.start()
			h.edit(edited)
			h.wait(2 * time.Hour)
			if got := len(h.arrivals()); got != messages {
				t.Errorf("%d messages, want %d, after saving\n%s", got, messages, edited)
			}
		})
	}
}

func TestRestoringAnEntryRepeatsNothing(t *testing.T) {
	for name, between := range map[string]string{"deleted": "", "broken": "- id: a\n  run: 'first\n"} {
		t.Run(name, func(t *testing.T) {
			scenario(t, oneWatch, func(h *harness) {
				h.answer("a", met)
				h.start()
				h.edit(between)
				h.wait(day)
				h.edit(oneWatch)
				h.wait(day)
				h.wantInbox("phone resolved a")
				h.wantStatus("a", Retired)
			})
		})
	}
}

func TestAnEditIsShownAtOnceAndCheckedWhenTheFileIsStill(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		h.edit(twoWatches)
		h.wantStatus("b", Waiting)
		h.wait(4 * time.Second)
		h.edit(twoWatches + "# still typing\n")
		h.wait(settleTime - time.Nanosecond)
		h.wantChecks("b", 0)
		h.wait(time.Nanosecond)
		h.wantChecks("b", 1)
	})
}

func TestAnEditThatIsUndoneInTimeRepeatsNothing(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.start()
		h.edit("- id: a\n  run: firs\n")
		h.wantStatus("a", Waiting)
		h.wait(2 * time.Second)
		h.edit(oneWatch)
		h.wait(day)
		h.wantInbox("phone resolved a")
	})
}

func TestRemoveForgets(t *testing.T) {
	scenario(t, twoWatches, func(h *harness) {
		h.answer("a", met)
		h.start()
		h.do(Remove, "a")
		if s := h.snapshot(); len(s.Watches) != 1 || s.Watches[0].ID != "b" {
			t.Fatalf("left: %+v", s.Watches)
		}
		h.edit(twoWatches)
		h.wait(time.Minute)
		h.wantInbox("phone resolved a", "phone resolved a")
	})
}

func TestAddIsCheckedAtOnceEvenOverARetiredNamesake(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.start()
		h.edit("")
		h.answer("a", notYet)
		if _, err := h.d.Do(h.t.Context(), Request{Action: Add, Draft: new(watch.NewDraft("id", "a", "run", "first"))}); err != nil {
			t.Fatal(err)
		}
		h.wait(0)
		h.wantChecks("a", 2)
		h.wantStatus("a", Waiting)
	})
}

func TestAddRefusesWithTheKeyAtFault(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		for key, draft := range map[string]watch.Draft{
			"id":     watch.NewDraft("id", "a", "run", "true"),
			"notify": watch.NewDraft("id", "b", "run", "true", "notify", "pigeon"),
			"every":  watch.NewDraft("id", "b", "run", "true", "every", "1s"),
		} {
			for _, action := range []Action{Try, Add} {
				_, err := h.d.Do(h.t.Context(), Request{Action: action, Draft: &draft})
				if problem, ok := errors.AsType[*problem.Problem](err); !ok || problem.Key != key {
					t.Errorf("%s with a bad %s: %v", action, key, err)
				}
			}
		}
		h.wantChecks("b", 0)
	})
}

func TestTryNeitherSendsNorRemembers(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.start()
		h.answer("a", met)
		if reply := h.do(Try, "a"); !reply.Check.Met {
			t.Errorf("got %+v", reply.Check)
		}
		h.wantInbox()
		h.wantStatus("a", Waiting)
	})
}

package dispatcher

import (
	"testing"
	"time"

	"apollobar/internal/files/watch"
)

const noWatches = "# none\n"

// retiredThenDeleted leaves the agent running.
func retiredThenDeleted(h *harness) {
	h.answer("a", met)
	h.start()
	h.wait(time.Minute)
	h.edit(noWatches)
	h.wait(time.Hour)
}

func TestAddingADeletedWatchMakesANewOne(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		retiredThenDeleted(h)
		h.answer("a", notYet)
		h.ask(Request{Action: Add, Draft: new(watch.NewDraft("id", "a", "run", "x"))})
		if w := h.watch("a"); w.Status != Waiting || w.Unread || w.News != nil {
			t.Errorf("got %+v", w)
		}
	})
}

func TestARetiredEntryTypedAgainIsAnUndoForADay(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		retiredThenDeleted(h)
		h.edit(oneWatch)
		h.wait(2 * day)
		h.wantInbox("phone resolved a")

		h.edit(noWatches)
		h.wait(time.Minute)
		h.crash()
		h.sleep(day)
		h.write(h.dir.Watches(), oneWatch)
		h.start()
		h.wait(time.Minute)
		h.wantInbox("phone resolved a", "phone resolved a")
	})
}

func TestAnEntryWhoseIDIsMistypedForDaysIsNotDeleted(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", met)
		h.tick(Tick)
		h.write(h.dir.Watches(), "- {di: a, run: x}\n")
		for range 2 {
			h.tick(Tick)
			h.wait(day)
		}
		h.write(h.dir.Watches(), oneWatch)
		h.tick(Tick)
		h.wantInbox("phone resolved a")
	})
}

func TestNewsThatWaitsFollowsAChangeOfID(t *testing.T) {
	for name, rename := range map[string]func(h *harness){
		"by hand": func(h *harness) { h.edit("- {id: b, run: x}\n") },
		"by hand, letter by letter": func(h *harness) {
			for _, id := range []string{"ab", "", "b"} {
				h.edit("- {id: " + id + ", run: x}\n")
			}
		},
		"while nothing runs": func(h *harness) {
			h.crash()
			h.write(h.dir.Watches(), "- {id: b, run: x}\n")
			h.start()
		},
		"in the form": func(h *harness) {
			h.ask(Request{Action: Update, ID: "a", Draft: new(watch.NewDraft("id", "b", "run", "x"))})
		},
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, "- {id: a, run: x}\n", func(h *harness) {
				h.answer("a", met)
				h.answer("b", met)
				h.channel("phone", refused)
				h.start()
				h.wait(time.Second)
				rename(h)
				h.wait(10 * time.Second)
				h.channel("phone", accepted)
				h.wait(3 * time.Hour)
				h.wantInbox("phone resolved b")
				h.wantStatus("b", Retired)
			})
		})
	}
}

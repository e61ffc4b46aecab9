package dispatcher

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"apollobar/dispatcher/internal/store"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/system/home"
)

const changing = "- {id: a, run: x, changes: true, repeat: true}\n"

func (h *harness) filesIn(folder string) []string {
	paths, err := filepath.Glob(h.dir.File(folder + "/*"))
	if err != nil {
		h.t.Fatal(err)
	}
	return paths
}

func TestTheStateTakesAKilobyteAWatchAtMost(t *testing.T) {
	long := strings.Repeat("word ", 120)
	scenario(t, manyWatches(9, ", changes: true, repeat: true, notify: [phone, mail]"), func(h *harness) {
		for round := range 30 {
			for i := range 3 {
				h.showing(fmt.Sprint("w", i), fmt.Sprint(round, i, strings.Repeat(long, 50)))
				h.answer(fmt.Sprint("w", 3+i), question.Result{Met: true, Seen: long[:200], Why: long, Evidence: long, Value: new(1.5 + float64(round))})
				h.answer(fmt.Sprint("w", 6+i), question.Result{Failure: &question.Failure{Problem: problem.New("status 500", "%s", long)}})
			}
			h.tick(TickAll)
			if size := len(h.read(h.dir.State())); size > 9*1000 {
				t.Fatalf("%d bytes for 9 watches after %d rounds", size, round)
			}
		}
		if markers := readState(t, h.dir.State()).Watches["w0"].Markers; len(markers) < 2 {
			t.Errorf("the state has lost the markers of the last news: %v", markers)
		}
		h.start()
		if detail, _ := h.d.Detail("w3"); len(detail.Markers) != keptMarkers || detail.Why != long || len(detail.Readings) != 30 || h.watch("w6").LastError != long {
			t.Errorf("after a restart, w3 is %+v", detail)
		}
	})
}

func TestATextIsWrittenWhenItChangesAndRemovedWhenNothingNamesIt(t *testing.T) {
	page := strings.Repeat("A long page. ", 100_000)
	scenario(t, changing, func(h *harness) {
		h.showing("a", page)
		h.tick(Tick)
		h.written = 0
		h.tick(TickAll)
		if h.written > 5000 {
			t.Errorf("%d bytes were written for a page that is the same", h.written)
		}
		h.showing("a", "Gone.")
		h.tick(TickAll)
		if got := h.arrivals()[0].Body; got != page+" → Gone." {
			t.Errorf("the check was given %d bytes of the old text", len(got))
		}
		if texts := h.filesIn("texts"); len(texts) != 1 {
			t.Errorf("texts: %v", texts)
		}

		h.write(h.dir.Watches(), "- {id: a, run: other}\n")
		h.with(func() { clear(h.texts) })
		h.tick(TickAll)
		if texts := h.filesIn("texts"); len(texts) != 1 {
			t.Errorf("an undo would need the text, but there are %v", texts)
		}
		h.wait(25 * time.Hour)
		h.tick(TickAll)
		if texts := h.filesIn("texts"); len(texts) != 0 {
			t.Errorf("a day later, there are still %v", texts)
		}
		if err := h.pass(Remove, "a"); err != nil || len(h.filesIn("history")) != 0 {
			t.Errorf("left: %v, %v", h.filesIn("history"), err)
		}
	})
}

func TestALostFileIsReportedAndTheChangeStillTold(t *testing.T) {
	for _, folder := range []string{"texts", "history"} {
		for how, lose := range map[string]func(string) error{
			"deleted": os.Remove,
			"damaged": func(path string) error { return os.WriteFile(path, []byte("{}"), 0o600) },
		} {
			t.Run(folder+" "+how, func(t *testing.T) {
				scenario(t, changing, func(h *harness) {
					h.showing("a", "May")
					h.tick(Tick)
					if err := lose(h.filesIn(folder)[0]); err != nil {
						t.Fatal(err)
					}
					h.showing("a", "June")
					h.tick(TickAll)
					h.tick(TickAll)
					h.wantInbox("phone resolved a", "phone alert")
					h.wantFault("of a was lost")
					h.tick(DismissFaults)
					h.tick(TickAll)
					h.wantRed(false)
				})
			})
		}
	}
}

func TestAWatchWithEveryKindOfTroubleStillTakesAKilobyteAtMost(t *testing.T) {
	const watch = "- {id: tickets-for-the-autumn-tour, url: 'https://tickets.example.com', changes: true, repeat: true, notify: [phone, mail]"
	const id = "tickets-for-the-autumn-tour"
	scenario(t, watch+"}\n", func(h *harness) {
		h.sleep(123456789) // a real clock has nanoseconds
		for i := range 4 {
			h.showing(id, fmt.Sprint(i))
			h.tick(TickAll)
		}
		h.write(h.dir.Watches(), watch+", render: true}\n")
		h.tick(TickAll)
		unreachable := failure("connection refused")
		unreachable.Failure.Unreachable = "tickets.example.com"
		delete(h.texts, id)
		for _, result := range []question.Result{broken, notYet, failure("status 503"), unreachable} {
			result.Rendered = true
			h.answer(id, result)
			for range 3 {
				h.tick(TickAll)
			}
		}
		var stored struct{ Watches json.RawMessage }
		if err := json.Unmarshal([]byte(h.read(h.dir.State())), &stored); err != nil || len(stored.Watches) > 1024 {
			t.Errorf("%d bytes (%v): %s", len(stored.Watches), err, stored.Watches)
		}
	})
}

func TestEachLostTextIsReported(t *testing.T) {
	scenario(t, manyWatches(3, ", changes: true, every: 30d"), func(h *harness) {
		for i := range 3 {
			h.showing(fmt.Sprint("w", i), fmt.Sprint(i))
		}
		h.start()
		h.wait(time.Minute)
		if err := os.RemoveAll(h.dir.File("texts")); err != nil {
			t.Fatal(err)
		}
		h.do(Run, "w0")
		h.do(Run, "w1")
		h.wait(23 * time.Hour)
		h.do(Run, "w2")
		h.wait(23 * time.Hour)
		h.wantInbox("phone alert")
		h.wantText(h.arrivals()[0].Body, "w0, w1")
		h.wantFault("w0, w1, w2")
		h.wait(2 * time.Hour)
		h.wantRed(false)
	})
}

func TestTheCheckAfterTheFirstRewritesNoHistory(t *testing.T) {
	history := store.New(home.Dir(t.TempDir()), nil).History
	var r record
	r.Text, r.Seen = "a text", "May 4"
	files := store.Names{}
	for _, why := range []string{"this first check sets the baseline", "the text has not changed", strings.Repeat("a long reason ", 40)} {
		r.Why = why
		packed, err := r.pack(history)
		var read record
		if err := errors.Join(err, json.Unmarshal(packed, &read), read.unpack(history)); err != nil || read.Why != why || len(packed) > 200 {
			t.Errorf("%s reads back as %q, %v", packed, read.Why, err)
		}
		files[r.Rest] = true
	}
	if len(files) != 2 {
		t.Errorf("wrote %d files, want one for both short reasons and one for the long", len(files))
	}
}

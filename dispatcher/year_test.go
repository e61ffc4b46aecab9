package dispatcher

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"apollobar/internal/question"
)

type footprint struct {
	heap                                    uint64
	goroutines, openFiles, receipts, pieces int
	stateBytes                              int64
	// indexed is the size of all that the dispatcher keeps beside the state.
	indexed int
}

func (h *harness) footprint() footprint {
	h.with(func() {
		h.inbox = nil
		clear(h.attempts)
	})
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	open, _ := filepath.Glob("/dev/fd/*") // on macOS, ReadDir fails once a kqueue is open
	if len(open) == 0 {
		h.t.Fatal("cannot count the open files")
	}
	state, err := os.Stat(h.dir.State())
	if err != nil {
		h.t.Fatal(err)
	}
	pieces, _ := filepath.Glob(h.dir.File("*/*.json"))
	d := h.d
	d.mu.Lock()
	defer d.mu.Unlock()
	return footprint{
		heap: memory.HeapAlloc, goroutines: runtime.NumGoroutine(), openFiles: len(open), receipts: len(h.receipts), stateBytes: state.Size(), pieces: len(pieces),
		indexed: len(d.records.doubted) + len(d.state.Messages) + len(d.state.Channels) + len(d.spent),
	}
}

// TestAYearLeavesNothingBehind lives the same eventful day 365 times: six hours
// awake, with news, errors, an outage, a dead channel and edits, and a night asleep.
func TestAYearLeavesNothingBehind(t *testing.T) {
	const watches = "- {id: price, run: x, below: 1}\n- {id: slot, run: x, repeat: true}\n- {id: flaky, run: x}\n- {id: far, run: x}\n- {id: once, run: x}\n"
	scenario(t, watches, func(h *harness) {
		h.answer("price", question.Result{Value: new(5.0), Answered: "shop.example"})
		h.answer("once", met)
		h.start()
		var settled footprint
		for dayOfYear := range 365 {
			h.answer("slot", met)
			h.answer("flaky", failure(time.Duration(dayOfYear).String()))
			h.answer("far", unreachable("far.example"))
			h.channel("phone", refused)
			h.edit("\n\n"[:dayOfYear%3] + watches + "- nonsense\n")
			h.do(Revive, "once")
			h.wait(3 * time.Hour)

			for _, id := range []string{"slot", "flaky", "far"} {
				h.answer(id, notYet)
			}
			h.channel("phone", accepted)
			h.edit(watches)
			h.wait(3*time.Hour - time.Minute)
			if len(h.arrivals()) == 0 {
				t.Fatal("nothing happened")
			}
			if dayOfYear == 30 {
				settled = h.footprint()
			} else if dayOfYear < 364 {
				h.sleep(18 * time.Hour)
			}
		}
		end := h.footprint()
		t.Logf("after a month: %+v\nafter a year: %+v", settled, end)
		if end.heap > settled.heap+128<<10 || end.stateBytes > settled.stateBytes*11/10 ||
			end.goroutines > settled.goroutines || end.openFiles > settled.openFiles || end.pieces > settled.pieces || end.receipts > 0 || end.indexed > 0 {
			t.Error("something grew")
		}
	})
}

package dispatcher

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"apollobar/internal/question"
)

func TestWhatIsPassedOverIsKeptByRoutineSaves(t *testing.T) {
	scenario(t, "- {id: a, url: 'https://example.com', changes: true, every: 1m}\n", func(h *harness) {
		h.start()
		h.wait(time.Minute)
		before, diff := readState(t, h.dir.State()).Serial, ""
		for i := range 20 {
			diff = fmt.Sprint("+ Banner ", i, strings.Repeat(" word", 180))
			h.answer("a", question.Result{PassedOver: diff})
			h.wait(time.Minute)
		}
		if saves := readState(t, h.dir.State()).Serial - before; saves > 6 {
			t.Errorf("%d saves in 20 minutes", saves)
		}
		h.wait(time.Hour)
		if err := h.stop(); err != nil || len(h.read(h.dir.State())) > 1000 {
			t.Errorf("the state is %s (%v)", h.read(h.dir.State()), err)
		}
		h.start()
		if detail, _ := h.d.Detail("a"); detail.PassedOver == nil || detail.PassedOver.Diff != diff || h.now().Sub(detail.PassedOver.At) < 55*time.Minute {
			t.Errorf("after a restart it is %+v", detail.PassedOver)
		}
	})
}

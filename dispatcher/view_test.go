package dispatcher

import (
	"testing"
	"time"

	"apollobar/internal/question"
)

func TestEqualReadingsCrowdOutNoFall(t *testing.T) {
	scenario(t, "- {id: a, run: x, below: 10}\n", func(h *harness) {
		h.start()
		for _, price := range []float64{99, 79, 99} {
			result := question.Result{Value: &price}
			result.Likeness.Currency = "USD"
			h.answer("a", result)
			h.wait(2 * time.Hour)
		}
		h.wait(3 * day)
		detail, _ := h.d.Detail("a")
		if got := detail.Readings; len(got) != 3 || got[1].Value != 79 || got[1].Currency != "USD" || got[2].Until.Sub(got[2].At) < 3*day {
			t.Errorf("got %+v", got)
		}
	})
}

func TestUnreadNewsIsCounted(t *testing.T) {
	scenario(t, changing, func(h *harness) {
		for want, text := range []string{"May", "June", "July"} {
			h.showing("a", text)
			if h.tick(TickAll); h.watch("a").UnreadCount != want {
				t.Errorf("got %d, want %d", h.watch("a").UnreadCount, want)
			}
		}
		h.start()
		h.do(MarkRead, "a")
		h.showing("a", "August")
		if got := h.do(Run, "a").Watch.UnreadCount; got != 1 {
			t.Errorf("after they were read, got %d", got)
		}
	})
}

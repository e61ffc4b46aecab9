package dispatcher

import (
	"testing"

	"apollobar/internal/question"
)

func TestNewsStartsWithThePagesNameUnlessItHasThat(t *testing.T) {
	scenario(t, "- {id: a, run: x}\n- {id: b, run: x, title: My desk lamp}\n", func(h *harness) {
		want := map[string]string{"a": "Desk lamp\nIn stock", "b": "In stock"}
		for id := range want {
			h.answer(id, question.Result{Met: true, Name: "Desk lamp", Evidence: "In stock"})
		}
		h.tick(Tick)
		for id, body := range want {
			if got := h.watch(id).News; got == nil || got.Body != body {
				t.Errorf("the news of %s is %+v, want %q", id, got, body)
			}
		}
	})
}

package dispatcher

import (
	"os"
	"testing"

	"apollobar/internal/question"
)

func TestAProofWhoseMemoryIsLostIsNotToldAsNewsAgain(t *testing.T) {
	scenario(t, "- {id: a, run: x, ask: 'Is it out?', repeat: true}\n", func(h *harness) {
		proof := question.Result{Met: true, Evidence: "It is out.", NewBaseline: true}
		proof.Baseline.State = "told"
		h.answer("a", proof)
		h.tick(Tick)
		if err := os.WriteFile(h.filesIn("texts")[0], nil, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, result := range []question.Result{broken, proof} { // an error between does not hide the loss
			h.answer("a", result)
			h.tick(TickAll)
		}
		h.wantInbox("phone resolved a", "phone alert a")
		h.wantText(h.arrivals()[1].Body, "It is out.")
	})
}

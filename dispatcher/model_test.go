package dispatcher

import (
	"errors"
	"testing"
	"time"

	"apollobar/internal/model"
	"apollobar/internal/question"
)

const twoQuestions = "- {id: a, run: x, ask: 'Is it?', every: 10s}\n- {id: b, run: x, ask: 'Is it?', every: 1d}\n"

func TestEveryWatchIsAskedAgainOnceOneFindsTheModelBack(t *testing.T) {
	scenario(t, twoQuestions, func(h *harness) {
		h.answer("a", failure("model"))
		h.answer("b", failure("model"))
		h.start()
		h.wait(time.Minute)
		h.answer("a", question.Result{NewBaseline: true})
		h.answer("b", met)
		h.wait(15 * time.Second)
		h.wantInbox("phone alert", "phone resolved b")
		h.wantRed(false)
	})
}

func TestTheModelIsAskedAgainOnceTheConfigHasSettled(t *testing.T) {
	scenario(t, "- {id: a, run: x, ask: 'Is it?'}\n- {id: b, run: x}\n", func(h *harness) {
		h.answer("a", failure("model"))
		h.answer("b", broken)
		h.start()
		h.wait(150 * time.Minute)
		h.answer("a", notYet)
		h.configure(testConfig + "model: {run: llm}\n")
		h.wait(settleTime - time.Second)
		h.wantChecks("a", 3)
		h.wait(time.Minute)
		h.wantChecks("a", 4)
		h.wantChecks("b", 3)
		h.wantStatus("a", Waiting)
	})
}

func TestAnswersOfNoUseDoNotSpendTheDaysCalls(t *testing.T) {
	scenario(t, twoQuestions, func(h *harness) {
		invented := failure("bad answer")
		invented.NewBaseline = true // it counts the call
		h.answer("a", invented)
		h.start()
		h.wait(25 * time.Second)
		h.wantRed(true)
		h.wait(day)
		h.wantChecks("a", 31)
	})
}

func TestAnUnreadableConfigIsNotTakenForAnUnsetModel(t *testing.T) {
	scenario(t, twoQuestions, func(h *harness) {
		h.start()
		h.configure("")
		h.do(Run, "a")
		_, err := h.lastJob.Model()
		if !errors.Is(err, model.ErrUnavailable) {
			t.Fatalf("got %v", err)
		}
		h.wantText(err.Error(), "config.yaml is empty")
	})
}

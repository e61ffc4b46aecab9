package dispatcher

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/notifiers"
)

func doubted(doubt uint32) question.Result {
	return question.Result{Seen: "Kettle", Evidence: "In stock: Kettle", Failure: &question.Failure{
		Problem: problem.New(question.Unsure, "this may be the news, but it is a kettle"), Doubt: doubt,
	}}
}

func (h *harness) wantKinds(want ...notifiers.Kind) {
	h.t.Helper()
	got := h.arrivals()
	if !slices.EqualFunc(got, want, func(a arrival, kind notifiers.Kind) bool { return a.Kind == kind }) {
		h.t.Fatalf("got %+v, want %v", got, want)
	}
}

func TestADoubtIsToldOnceAndRetiresNothing(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", doubted(1))
		h.start()
		h.wait(time.Minute)
		h.wantKinds(notifiers.Unsure)
		h.wantText(h.arrivals()[0].Body, "This may be the news, but it is a kettle", "In stock: Kettle")
		h.wantStatus("a", Failing)
		h.wantRed(false)

		h.crash()
		h.start()
		h.wait(3 * day)
		h.wantKinds(notifiers.Unsure)
		h.wantRed(true)

		h.answer("a", doubted(2))
		h.wait(2 * time.Hour)
		h.wantKinds(notifiers.Unsure, notifiers.Unsure)

		h.answer("a", notYet)
		h.wait(2 * time.Hour)
		if h.wantRed(false); h.watch("a").Unsure {
			t.Error("a clean check left it unsure")
		}
		h.answer("a", doubted(2))
		h.wait(2 * time.Hour)
		h.answer("a", met)
		h.wait(2 * time.Hour)
		h.wantKinds(notifiers.Unsure, notifiers.Unsure, notifiers.Resolved)
		h.wantStatus("a", Retired)
	})
}

func TestADoubtWaitsForItsChannelAndCanBeAccepted(t *testing.T) {
	scenario(t, oneWatch, func(h *harness) {
		h.answer("a", doubted(7))
		h.channel("phone", notifiers.Result{Outcome: notifiers.Failed, Error: "down"})
		h.tick(Tick)
		h.channel("phone", notifiers.Result{Outcome: notifiers.Sent})
		h.tick(TickAll)
		h.wantKinds(notifiers.Unsure)

		h.open(false)
		if reply := h.do(Revive, "a"); !reply.Accepted || reply.Watch.Status != Waiting || reply.Watch.Unread || h.d.records.get("a").Memory.Accepted != 7 {
			t.Errorf("got %+v", reply.Watch)
		}
	})
}

func TestNewsThatWasCutIsKeptWhole(t *testing.T) {
	scenario(t, "- {id: a, run: x, changes: true, repeat: true}\n", func(h *harness) {
		whole := strings.Repeat("+ a line\n", 1000)
		for i := range keptNews + 2 {
			h.answer("a", question.Result{Met: true, Evidence: "+ a line", Whole: fmt.Sprint(whole, i)})
			h.tick(TickAll)
		}
		h.open(false)
		detail, err := h.d.Detail("a")
		if err != nil || len(detail.WholeNews) != keptNews || detail.WholeNews[detail.News.Key] != fmt.Sprint(whole, keptNews+1) {
			t.Errorf("kept %d, %v", len(detail.WholeNews), err)
		}
	})
}

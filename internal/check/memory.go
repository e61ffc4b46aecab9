package check

import (
	"fmt"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"apollobar/internal/question"
	"apollobar/internal/secret"
)

// answerLife bounds the harm of a server whose validators are stuck, and of a
// verdict that depends on the date.
const answerLife = 24 * time.Hour

// standing returns the last answer if it is to q as that now reads, and recent.
func standing(last question.Answer, q question.Question) question.Answer {
	if age := time.Since(time.Unix(last.Judged, 0)); age < 0 || age > answerLife || last.Question != questionHash(q) {
		return question.Answer{}
	}
	return last
}

func questionHash(q question.Question) string {
	return strconv.FormatUint(xxhash.Sum64String(fmt.Sprint(question.Revision, q.Exact())), 36)
}

// Known gives the last answer if the reply is the same as last time.
func (t *turn) Known(reply *question.Reply) (question.Result, bool) {
	if t.judged = (question.Answer{Page: reply.Hash, Validators: reply.Validators}); !reply.Unchanged {
		if reply.Hash == "" || reply.Hash != t.last.Page {
			return question.Result{}, false
		}
		t.last.Validators = reply.Validators
	}
	t.judged, t.Memory.Last = question.Answer{}, t.last
	return question.Result{Seen: t.last.Seen, Why: t.last.Why, Value: t.last.Value, Memory: t.Memory}, true
}

// remember gives a result the answer that will stand while the page does, if there is one.
func (t *turn) remember(r *question.Result) {
	answer, stands := t.Watch.Standing(*r, t.Memory.Baseline)
	if !stands || t.judged.Page == "" {
		return
	}
	answer.Page, answer.Validators, answer.Judged = t.judged.Page, t.judged.Validators, time.Now().Unix()
	if r.Found == nil || r.Found.Select == "" { // otherwise it answers a narrower question
		answer.Question = questionHash(t.Watch.Question)
	}
	r.Last = answer
}

// memory loads the watch's baseline. One from before render was switched is
// dropped, since a browser sees other text than a plain fetch does.
func (w *waiter) memory(secrets *secret.Values) question.Memory {
	switch {
	case w.Memory.Rendered != w.Watch.Rendered():
		w.Memory = question.Memory{}
	case w.Recall != nil:
		w.Memory.Baseline = w.Recall()
	}
	w.stored, w.Memory = new(w.Memory.Baseline), secret.Opened(secrets, w.Memory)
	return w.Memory
}

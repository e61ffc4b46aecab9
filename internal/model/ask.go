package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

const (
	// maxQuestion is the most characters in a question.
	maxQuestion = 500
	// maxText is the most bytes in all the items.
	maxText = 1 << 20
	// maxSentence is the most characters in a proof.
	maxSentence = 500
	// One Ask stops at these, and leaves the rest of the text to the next.
	maxProofs     = 10
	maxBadAnswers = 3
	maxDoubts     = 10
)

// Question is something to ask about a text.
type Question struct {
	Words string
	// Items are a feed's entries, or one that is a whole page or a command's output.
	Items []Item
	// Repeat has the reading go on after a proof.
	Repeat bool
}

// Item is a text that stands by itself.
type Item struct {
	// Text is as prose.Clean leaves it, or with seams.
	Text string
	Link string
	// ID is the same for an entry at every check. A page has none.
	ID string
	// Date is when it was published, if that is known.
	Date time.Time
	// Title is a page's, and Headings are those in its Text.
	Title    string
	Headings []Heading
}

// Heading is a line that heads what follows it, up to the next of its Level or a lower one.
type Heading struct {
	Text  string
	Level int
}

// Proof is the text's own sentence, on one line, and its item's link.
type Proof struct {
	Sentence string `json:"sentence"`
	Link     string `json:"link,omitempty"`
}

// Answer is yes if it has a proof. No proof is returned twice.
type Answer struct {
	Proofs []Proof `json:"proofs"`
	// Why is one line that is safe to show. It may hold the model's words, which nothing vouches for.
	Why string `json:"why"`
	// Memory is for the next Ask.
	Memory Memory `json:"memory"`
}

// Ask reads what memory has not covered of q's items. Without a proof or an error, all of them have
// been read. With an error, the Answer has only its Memory, which keeps what was read until then.
// Each call has its own timeout, so ctx need have none.
func (m *Model) Ask(ctx context.Context, q Question, memory Memory) (Answer, error) {
	if err := q.checkLimits(); err != nil {
		return Answer{Memory: memory}, err
	}
	memory = memory.about(q.Words, m.settings)
	r := reading{model: m, question: q, today: m.now(), progress: recall(split(q.Items), memory)}
	err := r.readAll(ctx)
	r.store(&memory)
	memory.Calls += r.calls
	switch {
	case len(r.proofs) > 0: // any error can wait, since what it left unread meets it again
		memory.Why = ""
		return Answer{r.proofs, r.why, memory}, nil
	case err != nil:
		return Answer{Memory: memory}, err
	case r.anyTold():
		return Answer{nil, "nothing new has been proved since the last yes", memory}, nil
	}
	memory.Why = cmp.Or(r.why, memory.Why)
	return Answer{nil, cmp.Or(memory.Why, "there is nothing new for the model to read"), memory}, nil
}

func (q Question) checkLimits() error {
	size := 0
	for _, item := range q.Items {
		size += len(item.Text)
	}
	if size > maxText {
		return problem.Errorf("too large", "the text is over the limit of 1 MiB for a model; narrow it with {select} or {jq}")
	}
	if mistake := CheckQuestion(q.Words); mistake != nil {
		return mistake
	}
	return nil
}

// CheckQuestion refuses a question that would leave the text too little room.
func CheckQuestion(words string) *problem.Problem {
	if n := utf8.RuneCountInString(words); n > maxQuestion {
		return problem.Of("ask", "the question has %d characters; shorten it to %d", n, maxQuestion)
	}
	return nil
}

// reading is one Ask under way.
type reading struct {
	model    *Model
	question Question
	today    time.Time
	*progress

	proofs        []Proof
	why           string
	calls, doubts int
}

func (r *reading) readAll(ctx context.Context) error {
	room := r.model.settings.Context - answerRoom - tokens(r.prompt(nil).String())
	var bad []error
	for start := 0; len(bad) < maxBadAnswers && !r.hasEnough(); {
		p, taken := r.pack(start, room, r.isUnread, r.isOpen)
		if len(taken) == 0 {
			break
		}
		if r.doubts == maxDoubts {
			return badAnswer("the model said yes %d times and took it back each time, so some of the text is still unread", maxDoubts)
		}
		finished, err := r.readPortion(ctx, p)
		switch {
		case errors.Is(err, errTooLong) && len(taken) > 1:
			room = min(room, tokens(r.render(p))) / 2
		case errors.Is(err, ErrUnavailable), err != nil && ctx.Err() != nil:
			return err
		case err != nil: // a later portion may still hold the proof
			bad, start = append(bad, err), taken[len(taken)-1]+1
		case finished:
			for _, i := range taken {
				r.markRead(i)
			}
			start = taken[len(taken)-1] + 1
		}
	}
	return cmp.Or(bad...)
}

func (r *reading) hasEnough() bool {
	return len(r.proofs) == maxProofs || len(r.proofs) > 0 && !r.question.Repeat
}

// readPortion asks about p. Unless it is finished, a passage has been proved or doubted,
// and the rest of p is to be asked about without it.
func (r *reading) readPortion(ctx context.Context, p portion) (finished bool, err error) {
	if len(p) == 0 {
		return true, nil
	}
	first, err := r.call(ctx, p)
	if err != nil {
		return false, err
	}
	if !first.yes {
		if len(r.proofs)+r.doubts == 0 {
			r.why = says("no", first.why)
		}
		return true, nil
	}
	at, err := r.locate(first.quote, p, r.whole())
	if err != nil {
		return false, err
	}
	if !r.anyOpen(at.span) {
		return true, nil
	}
	return false, r.confirm(ctx, at)
}

// confirm asks again, with nothing but the quote's surroundings.
func (r *reading) confirm(ctx context.Context, at quotePlace) error {
	surroundings := r.only(r.around(at.span), func(i int) bool { return !r.isTold(i) })
	second, err := r.call(ctx, surroundings)
	if err != nil {
		return err
	}
	if !second.yes {
		r.markDoubted(at.span)
		if r.doubts++; len(r.proofs) == 0 {
			r.why = fmt.Sprintf("the model took %q for a yes, but not on a second look", r.sentence(at, maxShown))
		}
		return nil
	}
	// It may have agreed because of the next sentence, which is then the proof.
	proof := at
	if second.quote != "" {
		if proof, err = r.locate(second.quote, portion{at.span}, surroundings); err != nil {
			return err
		}
	}
	r.markProof(at.span)
	r.markProof(proof.span)
	r.proofs = append(r.proofs, Proof{r.sentence(proof, maxSentence), r.passages[proof.first].item.Link})
	r.why = says("yes", second.why)
	return nil
}

// locate finds the quote of a yes in the first of places that has it.
func (r *reading) locate(quote string, places ...portion) (quotePlace, error) {
	if !strings.ContainsFunc(quote, isWordy) {
		return quotePlace{}, badAnswer("the model said yes, but quoted nothing")
	}
	for _, p := range places {
		if at, found := r.find(p, quote); found {
			return at, nil
		}
	}
	return quotePlace{}, badAnswer("the model said yes, but its quote %q is not in the text", plain.Line(quote, maxShown))
}

func (r *reading) call(ctx context.Context, p portion) (reply, error) {
	answer, served, err := r.model.call(ctx, r.prompt(p))
	if served {
		r.calls++
	}
	return answer, err
}

func (r *reading) prompt(p portion) prompt { return newPrompt(r.question.Words, r.render(p), r.today) }

func (r *reading) sentence(at quotePlace, limit int) string {
	return prose.Sentence(r.passages[at.first].item.Text, at.start, at.end, limit)
}

func says(answer, why string) string {
	return strings.TrimSuffix("the model says "+answer+": "+why, ": ")
}

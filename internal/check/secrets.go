package check

import (
	"context"
	"net/url"
	"strings"

	"apollobar/internal/plain"
	"apollobar/internal/question"
	"apollobar/internal/secret"
)

// revealed is a question with its secrets looked up, or why they could not be.
type revealed struct {
	question question.Question
	secrets  secret.Values
	err      error
}

// reveal looks up the secrets that the group's questions share, and returns the lane that they lead to.
func (g *group) reveal(q question.Question) (lane string) {
	r := new(revealed)
	r.question, r.err = q.Revealed(context.Background(), &r.secrets)
	r.secrets.Spare(q.Sought())
	g.revealed.Store(r)
	return r.question.Plan().Lane
}

// secrets is nil if there are none.
func (g *group) secrets() *secret.Values {
	if r := g.revealed.Load(); r != nil {
		return &r.secrets
	}
	return nil
}

// hidden catches what did not come from the page's bytes, such as the host in an error.
func hidden(r question.Result, secrets *secret.Values) question.Result {
	if secrets == nil {
		return r
	}
	texts := []*string{&r.Seen, &r.Why, &r.Evidence, &r.Whole, &r.Link, &r.Answered, &r.Memory.Last.Seen, &r.Memory.Last.Why}
	if f := r.Failure; f != nil {
		texts = append(texts, &f.Unreachable, &f.Problem.Cause, &f.Problem.Cure)
	}
	for _, text := range texts {
		*text = secrets.Hide(*text)
	}
	// Only reading the page shows a value that is in UTF-16, or spelled in entities. The digest still tells of a change.
	if b := &r.Memory.Baseline; r.NewBaseline {
		if text, _ := b.KeptText(); string(secrets.HideBytes([]byte(text))) != text {
			b.Text, b.Packed = "", ""
		}
	}
	if link, _ := url.PathUnescape(r.Link); strings.Contains(link, plain.Hidden) {
		r.Link = "" // it would lead nowhere
	}
	return r
}

package check

import (
	"context"
	"net/url"
	"strings"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/secret"
	"apollobar/internal/signin"
	"apollobar/internal/source/fetch"
)

// revealed is a question with its secrets looked up and its sign-in opened, or why that failed.
type revealed struct {
	question question.Question
	// secrets is nil if the question names none.
	secrets *secret.Values
	session *signin.Session
	err     error
}

// reveal looks up the secrets that the group's questions share, and returns the lane that they lead to.
func (g *group) reveal(q question.Question, signIns signin.Store) (lane string) {
	r := &revealed{question: q}
	if q.NamesSecrets() {
		r.secrets = new(secret.Values)
		r.question, r.err = q.Revealed(context.Background(), r.secrets)
	}
	if address, err := url.Parse(r.question.URL()); q.SignedIn() && r.err == nil && err == nil {
		r.session, r.err = signIns.Open(context.Background(), address)
	}
	g.revealed.Store(r)
	return r.question.Plan().Lane
}

// passSignIn lets the site's next check have the cookies.
func (g *group) passSignIn() {
	if r := g.revealed.Load(); r != nil && r.session != nil {
		r.session.Close()
	}
}

// secrets is nil if there are none.
func (g *group) secrets() *secret.Values {
	if r := g.revealed.Load(); r != nil {
		return r.session.Jar().Secrets(r.secrets)
	}
	return nil
}

// hide is the one place where a result loses its secrets. It has been judged with them.
func (w *waiter) hide(judged question.Result, secrets *secret.Values) question.Result {
	if secrets == nil {
		return judged
	}
	if w.alsoHide != nil {
		w.alsoHide(secrets)
	}
	r := secret.Hidden(secrets, judged)
	if r.Found != nil && r.Found.Select != judged.Found.Select {
		return question.Result{Failure: failureOf(problem.Of("select", "the part that was found has a secret in its name; name it in another way with {select}"))}
	}
	// Hidden, these would be of no use.
	if link, _ := url.PathUnescape(r.Link); r.Link != judged.Link || strings.Contains(link, plain.Hidden) {
		r.Link = ""
	}
	if r.Last.Validators != judged.Last.Validators {
		r.Last.Validators = fetch.Validators{}
	}
	// One that an earlier release stored may hold a value that it did not hide.
	if w.stored != nil && r.Failure == nil && w.Watch.Remembers() && r.Baseline != *w.stored {
		r.NewBaseline = true
	}
	return r
}

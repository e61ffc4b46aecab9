package dashboard

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"apollobar/internal/check"
	"apollobar/internal/document"
	"apollobar/internal/files/watch"
	"apollobar/internal/locate"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/secret"
	"apollobar/internal/signin"
)

// chooser is a page drawn for pointing at.
type chooser struct {
	*locate.Outline
	// Page names the copy that it was drawn from.
	Page string
	copy pageCopy
}

// pageCopy is a page as it came, with the secrets that it may repeat.
type pageCopy struct {
	document.Raw
	secrets *secret.Values
}

// readPage reads the whole of d's page just as a check would.
func readPage[T any](ctx context.Context, s *site, d watch.Draft, read func(context.Context, *document.Part) (T, error)) (T, error) {
	page := watch.NewDraft("id", "page", "timeout", d.Get("timeout"), "changes", "true")
	for _, source := range question.Sources() {
		for _, key := range source.Keys() {
			page.SetList(key.Name, d.List(key.Name))
		}
	}
	return readPart(ctx, s, page, read)
}

// readPart reads as much of d's page as d does.
func readPart[T any](ctx context.Context, s *site, d watch.Draft, read func(context.Context, *document.Part) (T, error)) (none T, err error) {
	w, err := d.Watch(time.Local)
	if err != nil {
		return none, err
	}
	return check.Read(ctx, w, s.dispatcher.Snapshot().Browser, signin.In(s.dispatcher.Home()), read)
}

// drawPage answers Choose…, which needs only the form's address.
func (s *site) drawPage(r *http.Request) outcome {
	sub, refusal := s.submissionOf(r)
	if refusal != nil {
		return *refusal
	}
	c, err := readPage(r.Context(), s, sub.draft, func(ctx context.Context, p *document.Part) (chooser, error) {
		outline, err := locate.Of(ctx, p.Document)
		return chooser{outline, rand.Text(), pageCopy{Raw: p.Copy()}}, err
	})
	switch {
	case err != nil:
		return rejected(ofAddress(err, r.PostForm))
	case c.Root == nil:
		return rejected(problem.Of("select", "no part of this page can be picked out; read all of it or, if scripts fill it in, tick {render} under More Options"))
	}
	c.Root.Redact(shown)
	s.drawn.keep(c.Page, c.copy)
	return s.fragment("chooser", c)
}

// pick answers a click in a page that was drawn, with the fields that narrow the watch to that piece.
func (s *site) pick(r *http.Request) outcome {
	page, found := s.drawn.find(r.PostForm.Get("page"))
	if !found {
		return refused(http.StatusConflict, "this copy of the page is too old; press Choose… again")
	}
	number, _ := strconv.Atoi(r.PostForm.Get("piece")) // 0 is no piece
	isList := question.AnyIs(r.PostForm["condition"], question.Items)
	part, err := document.Read(r.Context(), page.Raw, func(ctx context.Context, d *document.Document) (locate.Narrowing, error) {
		return locate.Pick(ctx, d, number, isList)
	})
	if err != nil {
		return rejected(err)
	}
	if page.secrets.Within(part.Value) {
		return rejected(errSecretName)
	}
	// A watch reads either a part or a size.
	set := url.Values{"select": {""}, "variant": {""}}
	set.Set(part.Key, part.Value)
	return outcome{Set: set.Encode(), Piece: part.Box}
}

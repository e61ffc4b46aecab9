package question

import (
	"context"
	"net/http"

	"apollobar/internal/document"
	"apollobar/internal/files/setting"
	"apollobar/internal/signin"
	"apollobar/internal/source/fetch"
)

var signedInKey = &setting.Key{
	Name: "signed_in", Help: "read the page as you, with the cookies that sign-in kept for its site", Takes: setting.Switch, Personal: true,
	Aliases: []string{"sign_in", "login", "logged_in"},
	Label:   "Use my sign-in", Hint: "For a page that only you can see. You sign in once, in a browser window.", Rare: true,
}

// SignedIn reports whether the page is read with the cookies of a sign-in.
func (q Question) SignedIn() bool { return q.Get(signedInKey.Name) != "" }

// stillSignedIn fails if the site took the check for a stranger. What a stranger gets
// would pass for any news, so this comes before every condition. request names the page.
func (p *fetched) stillSignedIn(ctx context.Context, session *signin.Session, request string) error {
	switch {
	case p.Status >= http.StatusInternalServerError, p.Status == http.StatusTooManyRequests, p.RetryAfter() > 0, p.challengeHeader() != nil, p.ledToQueue():
		return nil // which is no answer for anyone
	case session.IsSpent():
		return fetch.SignedOut(p.asked, "its cookies have expired or were withdrawn")
	case fetch.LedToGate(p.asked, p.URL):
		return fetch.SignedOut(p.asked, "it redirects to "+fetch.Show(p.URL))
	case p.Unchanged:
		return nil
	}
	type reading struct {
		visitor   document.Visitor
		wrongPage error
	}
	page, err := document.Read(ctx, p.raw, func(_ context.Context, d *document.Document) (reading, error) {
		return reading{d.Visitor(), d.WrongPage()}, nil
	})
	switch {
	case err != nil, isOfClass(page.wrongPage, document.Challenge), isOfClass(page.wrongPage, document.Queue):
		return err // the usual guards name the others
	case p.Status == http.StatusUnauthorized, p.Status == http.StatusForbidden && page.visitor != document.Member:
		return fetch.SignedOut(p.asked, "it answers "+p.status())
	case page.visitor == document.Stranger:
		return fetch.SignedOut(p.asked, "the page asks to sign in")
	case !p.OK(), p.BodyErr != nil, page.wrongPage != nil:
		return nil
	}
	wasPersonal, err := session.WasPersonal(request, page.visitor == document.Member)
	if wasPersonal && page.visitor != document.Member {
		return fetch.SignedOut(p.asked, "the page no longer offers to sign out")
	}
	return err
}

package question

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/problem"
	"apollobar/internal/source/fetch"
)

// fetched is the answer to a url, whatever its status.
type fetched struct {
	*fetch.Response
	asked *url.URL
	raw   document.Raw
	// signedIn says that the site was sent credentials.
	signedIn bool
}

// guard returns the error, if any, that takes the place of a condition's result.
// Being the wrong page, or only its frame, is a better cause than whatever the condition made of that.
func (p *input) guard(r Result, err, wrongPage error) error {
	doubt := cmp.Or(wrongPage, p.Unfinished())
	if doubt == nil || err == nil && p.clause.stands != nil && p.clause.stands(p, r, doubt) {
		return err
	}
	return doubt
}

// verify fails unless this is the whole of the page that was asked for. A command's output has nothing to verify.
func (p *fetched) verify(ctx context.Context, q Question) error {
	if p == nil {
		return nil
	}
	if !p.OK() && !p.Unchanged {
		return p.badStatus(ctx)
	}
	if err := p.challengeHeader(); err != nil {
		return err
	}
	sameSite, shown := fetch.SameSite(p.asked, p.URL), fetch.Show(p.URL)
	switch mustStay := q.Is(MetByAnyPage|Product) && sameSite; {
	case p.ledToQueue():
		return problem.New(document.Queue, "the address redirects to a waiting room, %s", shown)
	case fetch.LedToGate(p.asked, p.URL):
		return problem.Errorf("redirect to sign-in", "the address redirects to a sign-in or consent page, %s; "+document.SignInCure+", or watch a public page", shown)
	case mustStay && fetch.LedHome(p.asked, p.URL):
		return problem.Errorf("redirect to home page", "the address redirects to the home page, %s; the page may be gone, so find its new address", shown)
	case mustStay && fetch.LedAway(p.asked, p.URL):
		return problem.Errorf("redirect to another page", "the address redirects to %s, so its page may be gone; if that is the page you mean, put its address in {url}", shown)
	case p.BodyErr != nil:
		return p.BodyErr
	case q.Is(MetByAnyPage):
		return p.Gap
	}
	return nil
}

// leftSite refuses a page on another site, while nothing is remembered to show that it is the same.
func (p *fetched) leftSite(q Question, was Likeness) error {
	if p == nil || was != (Likeness{}) || !q.Is(MetByAnyPage) || fetch.SameSite(p.asked, p.URL) {
		return nil
	}
	return problem.Errorf(otherSite, "the address redirects to another site, %s; if that is the page you mean, put its address in {url}", fetch.Show(p.URL))
}

const otherSite = "redirect to another site"

func (p *fetched) ledToQueue() bool {
	return fetch.LedToGate(p.asked, p.URL) && strings.Contains(strings.ToLower(fetch.Show(p.URL)), "waiting")
}

func (p *fetched) status() string {
	return strings.TrimSpace(fmt.Sprintf("%d %s", p.Status, http.StatusText(p.Status)))
}

func (p *fetched) badStatus(ctx context.Context) error {
	cure := "check the address and {headers}"
	switch {
	case p.Status == http.StatusNotFound, p.Status == http.StatusGone:
		cure = "check the address, or use {exists: true} to wait for the page to appear"
	case isOfClass(p.screen(ctx), document.Challenge):
		cure = "that is a bot check, so check less often or watch a feed or an API instead"
	case p.Status == http.StatusUnauthorized && p.signedIn:
		cure = "it refused the credentials that were sent, so see whether they are right and have not expired"
	case p.Status == http.StatusUnauthorized:
		cure = "send an Authorization in {headers}, or " + document.SignInCure
	case p.RateLimited():
		cure = "that is its rate limit, so check less often"
	case p.Status == http.StatusForbidden:
		cure = "the site may turn programs away, or want you to " + document.SignInCure
	case p.Status >= http.StatusInternalServerError:
		cure = "the trouble is the site's, and it will be asked again"
	}
	e := fetch.Errorf(fmt.Sprintf("status %d", p.Status), "%s answered %s; %s", p.URL.Host, p.status(), cure)
	e.RetryAfter = p.RetryAfter()
	return e
}

// screen returns an error if the start of the page shows a bot check or an error page.
func (p *fetched) screen(ctx context.Context) error {
	if err := p.challengeHeader(); err != nil || len(p.raw.Body) == 0 {
		return err
	}
	start := p.raw
	start.Body = start.Body[:min(len(start.Body), fetch.StartSize)]
	return document.Screen(ctx, start)
}

// challengeHeader knows the headers with which Cloudflare and AWS mark a bot check.
// A browser can pass one, and then the headers are those of the page that follows.
func (p *fetched) challengeHeader() error {
	if p.OK() && (p.Header.Get("Cf-Mitigated") == "challenge" || p.Header.Get("X-Amzn-Waf-Action") != "") {
		return problem.Errorf("challenge", "%s sent a bot check in place of the page; check less often, or watch a feed or an API instead", p.URL.Host)
	}
	return nil
}

func isOfClass(err error, class string) bool { return err != nil && problem.From(err).Class == class }

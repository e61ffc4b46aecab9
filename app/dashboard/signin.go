package dashboard

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"apollobar/dispatcher"
	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
	"apollobar/internal/signin"
	"apollobar/internal/source/cookie"
	"apollobar/internal/source/fetch"
)

const (
	signedInKey = "signed_in"
	signInCure  = "Sign In… opens a browser window. Apollo Bar keeps that site's cookies, and never sees your password."
)

// windows are the sign-in windows that are open, one for each site.
type windows struct {
	mu sync.Mutex
	// finish closes one, and keeps its cookies.
	finish map[cookie.Site]func()
}

func (w *windows) open(site cookie.Site) (done <-chan struct{}, forget func(), ok bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finish[site] != nil {
		return nil, nil, false
	}
	if w.finish == nil {
		w.finish = map[cookie.Site]func(){}
	}
	finished := make(chan struct{})
	w.finish[site] = sync.OnceFunc(func() { close(finished) })
	return finished, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.finish, site)
	}, true
}

// of is nil unless the site has a window open.
func (w *windows) of(site cookie.Site) (finish func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.finish[site]
}

func (s *site) routeSignIn(mux *http.ServeMux) {
	mux.HandleFunc("POST /watch/{id}/sign-in", s.command(s.signInForWatch))
	mux.HandleFunc("POST /sign-in", s.command(s.signInForForm))
	mux.HandleFunc("POST /sign-in/done", s.command(s.finishSignIn))
}

func isSignInPage(p *problem.Problem) bool {
	return p.Class == fetch.SignedOutClass || p.Class == "sign-in page" || p.Class == "redirect to sign-in"
}

// wantsSignIn reports whether signing in may cure the problem, if there is one.
func wantsSignIn(p *problem.Problem) bool {
	return p != nil && (isSignInPage(p) || p.Class == "status 401" || p.Class == "status 403")
}

// signInAddress is where to sign in for a watch's address, or nil. A window's
// address is there for ps to show, so it is the home page of one that holds a credential.
func signInAddress(address string) *url.URL {
	u, err := url.Parse(secret.Replace(address, plain.Hidden))
	switch {
	case err != nil, !plain.IsWebLink(u.String()), strings.Contains(u.Host, plain.Hidden):
		return nil
	case secret.In(address) || shownAddress(address) != address:
		return &url.URL{Scheme: u.Scheme, Host: u.Host}
	}
	return u
}

// maySignIn is false for a watch that would first need an edit that the dashboard cannot make.
func maySignIn(w *dispatcher.Detail) bool {
	return setting.IsOn(w.Draft.Get(signedInKey)) || whyLocked(w) == ""
}

// offerSignIn gives the card of a watch that has met a sign-in page its way past that.
func (s *site) offerSignIn(c *card, w *dispatcher.Detail) {
	address := signInAddress(w.Draft.Get("url"))
	if address == nil || w.Status == dispatcher.Retired || !wantsSignIn(w.Problem) || !maySignIn(w) {
		return
	}
	b := button{ID: "sign-in-" + w.ID, Label: "Sign In…", Href: s.href(watchPath(w.ID) + "/sign-in")}
	if site := cookie.SiteOf(address); s.windows.of(site) != nil {
		b = button{ID: "signed-in-" + w.ID, Label: "Done Signing In", Href: s.href("/sign-in/done") + "&site=" + url.QueryEscape(string(site))}
		c.Trouble.Cure = "Sign in to " + shown(address.Host) + " in the window that has opened. Then press Done Signing In, or quit that browser."
	} else if isSignInPage(w.Problem) {
		c.Trouble.Cure = signInCure
	}
	c.Buttons = append([]button{b}, c.Buttons...)
}

// signInHref is for the form's button, and is empty where signing in would not help.
func (s *site) signInHref(p *problem.Problem, address string) string {
	if u := signInAddress(address); u != nil && wantsSignIn(p) {
		return s.href("/sign-in") + "&url=" + url.QueryEscape(u.String())
	}
	return ""
}

// signIn returns when the window has closed.
func (s *site) signIn(ctx context.Context, typed string) error {
	address := signInAddress(typed)
	if address == nil {
		return problem.Errorf(problem.Invalid, "there is no site to sign in to; use apollo-watch sign-in with its address")
	}
	done, forget, ok := s.windows.open(cookie.SiteOf(address))
	if !ok {
		return problem.Errorf("sign-in", "a window for %s is open already; sign in there, and then quit that browser", address.Host)
	}
	defer forget()
	s.revisions.raise()
	return signin.In(s.dispatcher.Home()).SignIn(ctx, s.dispatcher.Snapshot().Browser, address, done)
}

func (s *site) signInForForm(r *http.Request) outcome {
	if err := s.signIn(r.Context(), r.URL.Query().Get("url")); err != nil {
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	}
	return outcome{Text: "The sign-in is kept, and this watch will use it. Press Try again."}
}

// signInForWatch also has the watch use the sign-in, and checks it.
func (s *site) signInForWatch(r *http.Request) outcome {
	w, err := s.dispatcher.Detail(r.PathValue("id"))
	if err != nil {
		return notFound(err)
	}
	if !maySignIn(&w) {
		return refused(http.StatusForbidden, whyLocked(&w))
	}
	address := w.Draft.Get("url")
	if err = s.signIn(r.Context(), address); err == nil {
		w, err = s.dispatcher.Detail(w.ID) // it may have been edited meanwhile
	}
	if draft := w.Draft; err == nil && draft.Get("url") == address && !setting.IsOn(draft.Get(signedInKey)) {
		draft.Set(signedInKey, "true")
		_, err = s.dispatcher.Do(r.Context(), dispatcher.Request{Action: dispatcher.Update, ID: w.ID, Draft: &draft})
	}
	if err != nil {
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	}
	r.SetPathValue("action", string(dispatcher.Run))
	return s.actOnWatch(r)
}

// finishSignIn leaves it to the request that opened the window to say how that went.
func (s *site) finishSignIn(r *http.Request) outcome {
	if finish := s.windows.of(cookie.Site(r.URL.Query().Get("site"))); finish != nil {
		finish()
	}
	return outcome{}
}

// raise has the pages on show drawn again, for a change that the dispatcher does not know of.
func (r *revisions) raise() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.count++
}

package render

import (
	"cmp"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	intercept "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"apollobar/internal/source/body"
	"apollobar/internal/source/fetch"
)

// navigation is a document that the tab's main frame asked for.
type navigation struct {
	id       network.RequestID
	url      *url.URL
	status   int
	header   http.Header
	mimeType string
	size     int
	// failure is the browser's name for what went wrong, such as net::ERR_TIMED_OUT.
	failure string
	// gap is the first failure of an essential request.
	gap error

	shownAt, lastEssential time.Time
}

// request is one that a document made.
type request struct {
	url   *url.URL
	began time.Time
	// essential says that it is for a script or data from the page's own site.
	essential, answered bool
}

// handle takes an event. It runs on chromedp's reader, and so cannot wait for a command.
func (l *loader) handle(event any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var err error
	switch e := event.(type) {
	case *intercept.EventRequestPaused:
		if leak := l.release(e); leak != nil {
			go func() { l.fail(cmp.Or(l.keepCookies(), leak)) }() // the request stays paused meanwhile
		}
	case *network.EventResponseReceivedExtraInfo:
		// The old cookie may be spent already, and the browser may not live to the end.
		if l.req.Jar != nil && headerOf(e.Headers).Get("Set-Cookie") != "" {
			go l.keepCookies() //nolint:errcheck // the last call reports it
		}
	case *intercept.EventAuthRequired:
		// Closing the browser's password box lets the 401 show.
		decline := &intercept.AuthChallengeResponse{Response: "CancelAuth"}
		go send(l, intercept.ContinueWithAuth, intercept.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: decline})
	case *page.EventJavascriptDialogOpening:
		go send(l, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: false})
	case *network.EventRequestWillBeSent:
		err = l.requested(e)
	case *network.EventRequestWillBeSentExtraInfo:
		if l.main(e.RequestID) != nil {
			l.progress.Connected(netip.Addr{})
		}
	case *network.EventResponseReceived:
		err = l.answered(e)
	case *network.EventDataReceived:
		if doc := l.main(e.RequestID); doc != nil {
			if doc.size += int(e.DataLength); doc.size > body.Limit {
				err = fetch.TooLarge()
			}
		}
	case *network.EventLoadingFinished:
		l.ended(&network.EventLoadingFailed{RequestID: e.RequestID})
	case *network.EventLoadingFailed:
		l.ended(e)
	case *page.EventFrameNavigated:
		l.navigated(e)
	case *inspector.EventTargetCrashed, *inspector.EventDetached:
		err = fetch.Errorf("browser", "the page crashed or closed the browser's tab; try it without {render}")
	}
	if err != nil {
		l.fail(err)
	}
}

// send answers an event. The browser refuses only if the page has moved on.
func send[P, R any](l *loader, command cdp.Command[P, R], params P) {
	_, _ = chromedp.Call(l.ctx, command, params)
}

func (l *loader) requested(e *network.EventRequestWillBeSent) error {
	u, err := url.Parse(e.Request.URL)
	isWeb := err == nil && (u.Scheme == "http" || u.Scheme == "https")
	switch isMain := e.Type == "Document" && e.FrameID == l.frame; {
	case isMain && !isWeb:
		return fetch.BadRedirect(l.req.URL)
	case isMain && l.hops > fetch.MaxRedirects:
		return fetch.TooManyRedirects(l.req.URL)
	case isMain:
		l.hops++
		l.loading = &navigation{id: e.RequestID, url: u}
		l.progress.Asking(u)
	case isWeb && l.shown != nil && string(e.LoaderID) == string(l.shown.id) && (e.Type == "Script" || e.Type == "XHR" || e.Type == "Fetch" || e.Type == "Stylesheet"):
		l.lastBusy = time.Now()
		l.open[e.RequestID] = &request{url: u, began: l.lastBusy, essential: e.Type != "Stylesheet" && fetch.SameSite(l.shown.url, u)}
	}
	return nil
}

// main returns the main document that a request is for, if it is for one.
func (l *loader) main(id network.RequestID) *navigation {
	for _, doc := range []*navigation{l.loading, l.shown} {
		if doc != nil && doc.id == id {
			return doc
		}
	}
	return nil
}

func (l *loader) answered(e *network.EventResponseReceived) error {
	status := int(e.Response.Status)
	if doc := l.main(e.RequestID); doc != nil {
		doc.status, doc.mimeType, doc.header = status, e.Response.MimeType, headerOf(e.Response.Headers)
		peer, _ := netip.ParseAddr(strings.Trim(e.Response.RemoteIPAddress, "[]"))
		l.progress.Connected(peer)
		l.progress.Reading()
		if size, _ := strconv.Atoi(doc.header.Get("Content-Length")); size > body.Limit && !l.req.StartOnly {
			return fetch.TooLarge()
		}
	}
	if r := l.open[e.RequestID]; r != nil {
		r.answered = true
		if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
			l.noteGap(r, fmt.Sprintf("status %d", status))
		}
	}
	return nil
}

func (l *loader) ended(e *network.EventLoadingFailed) {
	if doc := l.main(e.RequestID); doc != nil && (doc != l.shown || e.ErrorText != aborted) {
		doc.failure = cmp.Or(e.ErrorText, doc.failure)
	}
	if r := l.open[e.RequestID]; r != nil {
		// The page's own policies refuse a request the same way every time.
		if e.ErrorText != "" && !e.Canceled && e.ErrorText != unexplained && !strings.Contains(e.ErrorText, "BLOCKED") {
			l.noteGap(r, describe(e.ErrorText))
		}
		delete(l.open, e.RequestID)
		l.lastBusy = time.Now()
	}
}

func (l *loader) noteGap(r *request, reason string) {
	if r.essential && l.shown.gap == nil {
		l.shown.gap = fetch.Incomplete(l.shown.url, fmt.Sprintf("%s for %s", reason, fetch.Show(r.url)))
	}
}

func (l *loader) navigated(e *page.EventFrameNavigated) {
	doc := l.loading
	switch {
	case e.Frame.ID != l.frame || doc == nil:
	case e.Frame.UnreachableURL != "":
		doc.failure = cmp.Or(doc.failure, unexplained)
	case string(e.Frame.LoaderID) == string(doc.id):
		l.shown, l.lastBusy = doc, time.Now()
		doc.shownAt = l.lastBusy
		clear(l.open)
	}
}

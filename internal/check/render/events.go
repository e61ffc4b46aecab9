package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"apollobar/internal/check/body"
	"apollobar/internal/check/fetch"
)

// document is what the tab's main frame asked for.
type document struct {
	id       string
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

// event has the fields of all events that matter here.
type event struct {
	RequestID, LoaderID, FrameID, Type, ErrorText string

	Canceled   bool
	DataLength int
	Request    struct {
		URL     string
		Headers map[string]string
	}
	Response struct {
		Status                    int
		MimeType, RemoteIPAddress string
		Headers                   map[string]string
	}
	Frame struct{ ID, LoaderID, UnreachableURL string }
}

func (t *tab) handle(method string, params json.RawMessage) error {
	var handler func(event) error
	switch method {
	case "Fetch.requestPaused":
		handler = t.addHeaders
	case "Fetch.authRequired":
		handler = t.declinePassword
	case "Network.requestWillBeSent":
		handler = t.requested
	case "Network.requestWillBeSentExtraInfo":
		handler = t.connected
	case "Network.responseReceived":
		handler = t.answered
	case "Network.dataReceived":
		handler = t.received
	case "Network.loadingFinished", "Network.loadingFailed":
		handler = t.ended
	case "Page.frameNavigated":
		handler = t.navigated
	case "Page.javascriptDialogOpening":
		return t.send("Page.handleJavaScriptDialog", struct {
			Accept bool `json:"accept"`
		}{false})
	case "Inspector.targetCrashed", "Inspector.detached":
		return fetch.Errorf("browser", "the page crashed or closed the browser's tab; try it without {render}")
	default:
		return nil
	}
	var e event
	if err := json.Unmarshal(params, &e); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return handler(e)
}

func (t *tab) requested(e event) error {
	u, err := url.Parse(e.Request.URL)
	isWeb := err == nil && (u.Scheme == "http" || u.Scheme == "https")
	switch isMain := e.Type == "Document" && e.FrameID == t.frame; {
	case isMain && !isWeb:
		return fetch.BadRedirect(t.req.URL)
	case isMain && t.hops > fetch.MaxRedirects:
		return fetch.TooManyRedirects(t.req.URL)
	case isMain:
		t.hops++
		t.loading = &document{id: e.RequestID, url: u}
		t.progress.Asking(u)
	case isWeb && t.shown != nil && e.LoaderID == t.shown.id && (e.Type == "Script" || e.Type == "XHR" || e.Type == "Fetch" || e.Type == "Stylesheet"):
		t.lastBusy = time.Now()
		t.open[e.RequestID] = &request{url: u, began: t.lastBusy, essential: e.Type != "Stylesheet" && fetch.SameSite(t.shown.url, u)}
	}
	return nil
}

// main returns the main document that e is about, if it is about one.
func (t *tab) main(e event) *document {
	for _, doc := range []*document{t.loading, t.shown} {
		if doc != nil && doc.id == e.RequestID {
			return doc
		}
	}
	return nil
}

func (t *tab) connected(e event) error {
	if t.main(e) != nil {
		t.progress.Connected(netip.Addr{})
	}
	return nil
}

func (t *tab) answered(e event) error {
	status := e.Response.Status
	if doc := t.main(e); doc != nil {
		doc.status, doc.mimeType, doc.header = status, e.Response.MimeType, http.Header{}
		for name, value := range e.Response.Headers {
			doc.header.Set(name, value)
		}
		peer, _ := netip.ParseAddr(strings.Trim(e.Response.RemoteIPAddress, "[]"))
		t.progress.Connected(peer)
		t.progress.Reading()
		if size, _ := strconv.Atoi(doc.header.Get("Content-Length")); size > body.Limit && !t.req.Glance {
			return fetch.TooLarge()
		}
	}
	if r := t.open[e.RequestID]; r != nil {
		r.answered = true
		if status >= http.StatusInternalServerError || status == http.StatusTooManyRequests {
			t.noteGap(r, fmt.Sprintf("status %d", status))
		}
	}
	return nil
}

func (t *tab) received(e event) error {
	if doc := t.main(e); doc != nil {
		if doc.size += e.DataLength; doc.size > body.Limit {
			return fetch.TooLarge()
		}
	}
	return nil
}

func (t *tab) ended(e event) error {
	if doc := t.main(e); doc != nil && (doc != t.shown || e.ErrorText != aborted) {
		doc.failure = cmp.Or(e.ErrorText, doc.failure)
	}
	if r := t.open[e.RequestID]; r != nil {
		// The page's own policies refuse a request the same way every time.
		if e.ErrorText != "" && !e.Canceled && e.ErrorText != unexplained && !strings.Contains(e.ErrorText, "BLOCKED") {
			t.noteGap(r, describe(e.ErrorText))
		}
		delete(t.open, e.RequestID)
		t.lastBusy = time.Now()
	}
	return nil
}

func (t *tab) noteGap(r *request, reason string) {
	if r.essential && t.shown.gap == nil {
		t.shown.gap = fetch.Incomplete(t.shown.url, fmt.Sprintf("%s for %s", reason, fetch.Show(r.url)))
	}
}

func (t *tab) navigated(e event) error {
	doc := t.loading
	switch {
	case e.Frame.ID != t.frame || doc == nil:
	case e.Frame.UnreachableURL != "":
		doc.failure = cmp.Or(doc.failure, unexplained)
	case e.Frame.LoaderID == doc.id:
		t.shown, t.lastBusy = doc, time.Now()
		doc.shownAt = t.lastBusy
		clear(t.open)
	}
	return nil
}

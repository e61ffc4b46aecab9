package render

import (
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"apollobar/internal/check/body"
	"apollobar/internal/check/fetch"
)

const (
	// quietTime is how long a page must do nothing to count as settled.
	quietTime = 500 * time.Millisecond
	pollTime  = 100 * time.Millisecond
)

var (
	//go:embed busy.js
	busyScript string
	//go:embed state.js
	stateScript string
	//go:embed snapshot.js
	snapshotScript string
)

// errMovedOn means that the tab left a document while it was being read.
var errMovedOn = errors.New("the page moved on")

// tab loads one request. Its events keep the fields below up to date.
type tab struct {
	*pipe
	req      fetch.Request
	header   http.Header
	progress *fetch.Progress

	frame string
	hops  int
	// loading is the main document last asked for, and shown the one in the tab.
	loading, shown *document
	// open are the shown document's requests that have yet to end.
	open     map[string]*request
	lastBusy time.Time
}

func newTab(p *pipe, req fetch.Request, progress *fetch.Progress) *tab {
	t := &tab{pipe: p, req: req, header: req.OwnHeader(), progress: progress, open: map[string]*request{}}
	p.onEvent = t.handle
	return t
}

func (t *tab) load(b Browser, into *body.Buffer) (*fetch.Page, error) {
	if err := t.prepare(b.Agent); err != nil {
		return nil, err
	}
	address := *t.req.URL
	address.User = nil
	var navigation struct{ ErrorText string }
	if err := t.call("Page.navigate", urlParams{address.String()}, &navigation); err != nil {
		return nil, err
	}
	if t.loading == nil && navigation.ErrorText != "" {
		return nil, netError(t.req.URL, navigation.ErrorText)
	}
	for {
		doc, err := t.settle(b.Patience)
		if err != nil {
			return nil, err
		}
		page, err := t.read(doc, into)
		if errors.Is(err, errMovedOn) {
			continue
		}
		if err == nil {
			t.progress.Got(t.req.URL, page)
		}
		return page, err
	}
}

type urlParams struct {
	URL string `json:"url"`
}

func (t *tab) prepare(agent string) error {
	var version struct{ UserAgent string }
	var target struct {
		ID      string `json:"targetId"`
		Flatten bool   `json:"flatten"`
	}
	var attached struct{ SessionID string }
	if err := t.call("Browser.getVersion", nil, &version); err != nil {
		return err
	}
	if err := t.call("Browser.setDownloadBehavior", struct {
		Behavior string `json:"behavior"`
	}{"deny"}, nil); err != nil {
		return err
	}
	if err := t.call("Target.createTarget", urlParams{"about:blank"}, &target); err != nil {
		return err
	}
	target.Flatten = true
	if err := t.call("Target.attachToTarget", target, &attached); err != nil {
		return err
	}
	t.session, t.frame = attached.SessionID, target.ID

	for _, command := range []struct {
		method string
		params any
	}{
		{"Inspector.enable", nil},
		{"Page.enable", nil},
		{"Page.addScriptToEvaluateOnNewDocument", struct {
			Source string `json:"source"`
		}{busyScript}},
		{"Network.enable", struct {
			BufferSize int `json:"maxResourceBufferSize"`
		}{2 * body.Limit}},
		{"Network.setUserAgentOverride", struct {
			UserAgent string `json:"userAgent"`
		}{version.UserAgent + " " + agent}},
		{"Fetch.enable", struct {
			HandleAuth bool `json:"handleAuthRequests"`
		}{true}},
	} {
		if err := t.call(command.method, command.params, nil); err != nil {
			return err
		}
	}
	return t.setCookies()
}

// settle waits until there is nothing more to wait for, and returns the document to read.
func (t *tab) settle(patience time.Duration) (*document, error) {
	var lastHash int
	for {
		if err := t.listen(pollTime); err != nil {
			return nil, err
		}
		doc := t.shown
		switch last := t.loading; {
		case last == nil:
			continue
		case last.failure != "" && (last.failure != aborted || doc == nil):
			return last, nil
		case last != doc && last.failure == "":
			continue
		}
		var state struct {
			Ready        string
			Timers, Hash int
		}
		if err := t.evaluate(stateScript, &state); errors.Is(err, errMovedOn) {
			continue
		} else if err != nil {
			return nil, err
		}
		if state.Ready != "complete" || state.Timers > 0 || state.Hash != lastHash || len(t.open) > 0 {
			t.lastBusy, lastHash = time.Now(), state.Hash
		}
		cutoff := doc.shownAt.Add(patience)
		if t.awaitsOwnData(cutoff) || state.Ready == "loading" {
			doc.lastEssential = time.Now()
		}
		if time.Since(t.lastBusy) >= quietTime || time.Now().After(cutoff) && time.Since(doc.lastEssential) >= quietTime {
			return doc, nil
		}
	}
}

// awaitsOwnData reports whether the site has yet to answer a script's request from before
// cutoff. However slow, that may be the very thing watched; later ones are only polling.
func (t *tab) awaitsOwnData(cutoff time.Time) bool {
	for _, r := range t.open {
		if r.essential && !r.answered && r.began.Before(cutoff) {
			return true
		}
	}
	return false
}

func (t *tab) evaluate(script string, value any) error {
	var answer struct {
		Result           struct{ Value any }
		ExceptionDetails *struct{ Text string }
	}
	answer.Result.Value = value
	hops, shown := t.hops, t.shown
	err := t.call("Runtime.evaluate", struct {
		Expression string `json:"expression"`
		ByValue    bool   `json:"returnByValue"`
	}{script, true}, &answer)
	_, refused := errors.AsType[*refusal](err)
	switch {
	case err != nil && !refused:
		return err
	case refused, t.hops != hops, t.shown != shown:
		return errMovedOn
	case answer.ExceptionDetails != nil:
		return fetch.Errorf("browser", "the browser cannot read the page back; try it without {render}")
	}
	return nil
}

// read turns a settled document into a page. It never reads the browser's own error page.
func (t *tab) read(doc *document, into *body.Buffer) (*fetch.Page, error) {
	page := &fetch.Page{URL: doc.url, Status: doc.status, Header: doc.header, Gap: doc.gap}
	var content io.Reader
	switch {
	case doc.status == 0:
		return nil, netError(doc.url, doc.failure)
	case doc.failure == unsafeRedirect:
		return nil, fetch.BadRedirect(doc.url)
	case doc.failure == aborted && (t.req.Glance || doc.status == http.StatusNoContent):
		return page, nil
	case doc.failure == aborted:
		page.BodyErr = fetch.Errorf("download", "a browser downloads this address and shows nothing; remove {render}")
		return page, nil
	case doc.failure != "":
		page.BodyErr = fetch.Incomplete(doc.url, describe(doc.failure))
		return page, nil
	case strings.Contains(doc.mimeType, "html"):
		var snapshot struct{ URL, HTML string }
		if err := t.evaluate(fmt.Sprintf("%s(%d)", snapshotScript, body.Limit), &snapshot); err != nil {
			return nil, err
		}
		// A script can change the address without loading anything.
		final, err := url.Parse(snapshot.URL)
		if err != nil || final.Scheme != doc.url.Scheme {
			return nil, fetch.BadRedirect(doc.url)
		}
		page.URL, content = final, strings.NewReader(snapshot.HTML)
		page.Header.Set("Content-Type", "text/html; charset=utf-8")
	case t.req.Glance || !page.OK():
		return page, nil
	default:
		// What the tab shows of JSON or a feed is the browser's viewer, so take the bytes.
		var raw struct {
			Body          string
			Base64Encoded bool
		}
		if err := t.call("Network.getResponseBody", requestParams{ID: doc.id}, &raw); err != nil {
			return nil, err
		}
		if content = strings.NewReader(raw.Body); raw.Base64Encoded {
			content = base64.NewDecoder(base64.StdEncoding, content)
		} else {
			page.Header.Set("Content-Type", doc.mimeType+"; charset=utf-8")
		}
	}
	_, err := into.ReadFrom(content)
	if errors.Is(err, body.ErrTooLarge) {
		page.BodyErr, err = fetch.TooLarge(), nil
	}
	return page, err
}

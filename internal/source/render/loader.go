package render

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	intercept "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"apollobar/internal/source/body"
	"apollobar/internal/source/fetch"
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

// loader loads one request in a tab, and decides when the page has settled.
type loader struct {
	Browser
	ctx      context.Context
	fail     context.CancelCauseFunc
	req      fetch.Request
	header   http.Header
	progress *fetch.Progress

	// keeping lets no older copy of the cookies be saved over a newer one.
	keeping sync.Mutex
	// given says that the browser has the cookies of the sign-in.
	given bool

	// mu guards what the events keep up to date. load holds it, except while it waits.
	mu    sync.Mutex
	frame cdp.FrameID
	hops  int
	// loading is the main document last asked for, and shown the one in the tab.
	loading, shown *navigation
	// open are the shown document's requests that have yet to end.
	open     map[network.RequestID]*request
	lastBusy time.Time
}

// call runs a command, and lets the events in meanwhile.
func call[P, R any](l *loader, command cdp.Command[P, R], params P) (R, error) {
	l.mu.Unlock()
	defer l.mu.Lock()
	return chromedp.Call(l.ctx, command, params)
}

// errorOf drops a command's result.
func errorOf[R any](_ R, err error) error { return err }

func (l *loader) load(into *body.Buffer) (*fetch.Response, error) {
	if err := l.prepare(); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.frame = cdp.FrameID(chromedp.FromContext(l.ctx).Target.TargetID)
	address := *l.req.URL
	address.User = nil
	result, err := call(l, page.Navigate, page.NavigateParams{URL: address.String()})
	if err != nil {
		return nil, err
	}
	if l.loading == nil && result.ErrorText != "" {
		return nil, netError(l.req.URL, result.ErrorText)
	}
	for {
		doc, err := l.awaitQuiet()
		if err != nil {
			return nil, err
		}
		page, err := l.read(doc, into)
		if errors.Is(err, errMovedOn) {
			continue
		}
		if err == nil {
			l.progress.Got(l.req.URL, page)
		}
		return page, err
	}
}

func (l *loader) prepare() error {
	ctx := l.ctx
	// Or chromedp would keep a copy of the page's tree in this process. The first call makes the tab.
	if err := cmp.Or(errorOf(chromedp.Call(ctx, css.Disable, cdp.Empty{})), errorOf(chromedp.Call(ctx, dom.Disable, cdp.Empty{}))); err != nil {
		return err
	}
	noDownloads := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: chromedp.FromContext(ctx).BrowserContextID}
	return cmp.Or(
		errorOf(chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, noDownloads)),
		errorOf(chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: busyScript})),
		errorOf(chromedp.Call(ctx, network.Enable, network.EnableParams{MaxResourceBufferSize: new(int64(2 * body.Limit))})),
		errorOf(chromedp.Call(ctx, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: l.Agent})),
		errorOf(chromedp.Call(ctx, intercept.Enable, intercept.EnableParams{HandleAuthRequests: new(true)})),
		l.setCookies(),
		l.giveCookies(),
	)
}

// awaitQuiet waits until there is nothing more to wait for, and returns the document to read.
func (l *loader) awaitQuiet() (*navigation, error) {
	var lastHash int
	for {
		l.mu.Unlock()
		time.Sleep(pollTime)
		l.mu.Lock()
		if err := l.ctx.Err(); err != nil {
			return nil, err
		}
		doc := l.shown
		switch last := l.loading; {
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
		if err := l.evaluate(stateScript, &state); errors.Is(err, errMovedOn) {
			continue
		} else if err != nil {
			return nil, err
		}
		if state.Ready != "complete" || state.Timers > 0 || state.Hash != lastHash || len(l.open) > 0 {
			l.lastBusy, lastHash = time.Now(), state.Hash
		}
		cutoff := doc.shownAt.Add(l.Patience)
		if l.awaitsOwnData(cutoff) || state.Ready == "loading" {
			doc.lastEssential = time.Now()
		}
		if time.Since(l.lastBusy) >= quietTime || time.Now().After(cutoff) && time.Since(doc.lastEssential) >= quietTime {
			return doc, nil
		}
	}
}

// awaitsOwnData reports whether the site has yet to answer a script's request from before
// cutoff. However slow, that may be the very thing watched; later ones are only polling.
func (l *loader) awaitsOwnData(cutoff time.Time) bool {
	for _, r := range l.open {
		if r.essential && !r.answered && r.began.Before(cutoff) {
			return true
		}
	}
	return false
}

func (l *loader) evaluate(script string, value any) error {
	hops, shown := l.hops, l.shown
	answer, err := call(l, runtime.Evaluate, runtime.EvaluateParams{Expression: script, ReturnByValue: new(true)})
	switch refused := isRefusal(err); {
	case err != nil && !refused:
		return err
	case refused, l.hops != hops, l.shown != shown:
		return errMovedOn
	case answer.ExceptionDetails != nil:
		return fetch.Errorf("browser", "the browser cannot read the page back; try it without {render}")
	}
	return json.Unmarshal(answer.Result.Value, value)
}

// read turns a settled document into a page. It never reads the browser's own error page.
func (l *loader) read(doc *navigation, into *body.Buffer) (*fetch.Response, error) {
	page := &fetch.Response{URL: doc.url, Status: doc.status, Header: doc.header, Gap: doc.gap}
	var content []byte
	switch {
	case doc.status == 0:
		return nil, netError(doc.url, doc.failure)
	case doc.failure == unsafeRedirect:
		return nil, fetch.BadRedirect(doc.url)
	case doc.failure == aborted && (l.req.StartOnly || doc.status == http.StatusNoContent):
		return page, nil
	case doc.failure == aborted:
		page.BodyErr = fetch.Errorf("download", "a browser downloads this address and shows nothing; remove {render}")
		return page, nil
	case doc.failure != "":
		page.BodyErr = fetch.Incomplete(doc.url, describe(doc.failure))
		return page, nil
	case !l.req.StartOnly && fetch.IsUnaskedPart(l.header, doc.status, doc.header):
		page.BodyErr = fetch.Incomplete(doc.url, "the server sent only a part of it")
		return page, nil
	case strings.Contains(doc.mimeType, "html"):
		var snapshot struct{ URL, HTML string }
		if err := l.evaluate(fmt.Sprintf("%s(%d)", snapshotScript, body.Limit), &snapshot); err != nil {
			return nil, err
		}
		// A script can change the address without loading anything.
		final, err := url.Parse(snapshot.URL)
		if err != nil || final.Scheme != doc.url.Scheme {
			return nil, fetch.BadRedirect(doc.url)
		}
		page.URL, content = final, []byte(snapshot.HTML)
		page.Header.Set("Content-Type", "text/html; charset=utf-8")
	case l.req.StartOnly || !page.OK():
		return page, nil
	default:
		// What the tab shows of JSON or a feed is the browser's viewer, so take the bytes.
		raw, err := call(l, network.GetResponseBody, network.GetResponseBodyParams{RequestID: doc.id})
		if err != nil {
			return nil, err
		}
		if content = raw.Body; !raw.Base64encoded {
			page.Header.Set("Content-Type", doc.mimeType+"; charset=utf-8")
		}
	}
	_, err := into.ReadFrom(bytes.NewReader(content))
	if errors.Is(err, body.ErrTooLarge) {
		page.BodyErr, err = fetch.TooLarge(), nil
	}
	return page, err
}

// isRefusal reports whether a browser that is alive and well has declined a command.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*cdproto.Error](err)
	return refused
}

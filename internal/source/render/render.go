// Package render gets a page through an installed browser, so that its scripts run.
package render

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/source/body"
	"apollobar/internal/source/fetch"
)

// Browser says how to render.
type Browser struct {
	// Path is as Find takes it.
	Path string
	// Agent is added to the browser's own User-Agent.
	Agent string
	// Patience is how long a page that never goes quiet gets before it is read as it is.
	Patience time.Duration
}

// Get is fetch.Client.Get in a browser of its own, which is gone when Get returns.
// The body of a web page is its HTML once its scripts have settled.
func (b Browser) Get(ctx context.Context, req fetch.Request, into *body.Buffer, progress *fetch.Progress) (*fetch.Response, error) {
	program, err := Find(b.Path)
	if err != nil {
		return nil, &fetch.Error{Problem: problem.From(err)}
	}
	profile, err := newProfile()
	if err != nil {
		return nil, browserError(program, err.Error())
	}
	defer profile.remove()
	var page *fetch.Response
	err = profile.drive(ctx, program, renderFlags(req.URL), func(ctx context.Context, running *instance) error {
		l := &loader{Browser: b, req: req, header: req.OwnHeader(), progress: progress, fail: running.fail, open: map[network.RequestID]*request{}}
		options := []chromedp.ContextOption{chromedp.WithListener(l.handle), chromedp.WithRuntimeDisabled()}
		version, err := chromedp.CallBrowser(ctx, browser.GetVersion, cdp.Empty{})
		if err != nil {
			return err
		}
		if req.Secrets != nil || req.Jar != nil {
			running.killFirst.Store(true)
			// Such a tab keeps its cookies and its cache in memory, and not in the profile.
			options = append(options, chromedp.WithNewBrowserContext())
		}
		l.Agent = version.UserAgent + " " + b.Agent
		l.ctx, _ = chromedp.NewContext(ctx, options...)
		page, err = l.load(into)
		return cmp.Or(err, l.keepLastCookies())
	})
	if err != nil {
		return nil, err
	}
	return page, nil
}

func browserError(program, reason string) error {
	return fetch.Errorf("browser", "the browser %s failed (%s); update it, or set another as browser in config.yaml", program, plain.Line(plain.Redact(reason), 200))
}

const (
	// aborted is how a download or a 204 ends, and a load that another has replaced.
	aborted        = "net::ERR_ABORTED"
	unexplained    = "net::ERR_FAILED"
	unsafeRedirect = "net::ERR_UNSAFE_REDIRECT"
)

// netError gives a browser's failure the class that it has in a plain fetch.
func netError(u *url.URL, failure string) error {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(failure, part) })
	}
	switch reason := describe(failure); {
	case failure == unsafeRedirect, has("INVALID_REDIRECT", "UNKNOWN_URL_SCHEME"):
		return fetch.BadRedirect(u)
	case has("TOO_MANY_REDIRECTS"):
		return fetch.TooManyRedirects(u)
	case has("NAME_NOT_RESOLVED", "NAME_RESOLUTION", "DNS_"):
		return fetch.NoSuchHost(u, reason)
	case has("CERT_", "SSL_"):
		return fetch.NoTrust(u, reason)
	case has("CONNECTION_REFUSED", "CONNECTION_FAILED", "CONNECTION_TIMED_OUT", "UNREACHABLE", "DISCONNECTED", "NETWORK_CHANGED"):
		return fetch.NoConnection(u, reason)
	default:
		return fetch.NoAnswer(u, reason)
	}
}

// describe turns net::ERR_CONNECTION_REFUSED into "connection refused".
func describe(failure string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(failure, "net::ERR_"), "_", " "))
}

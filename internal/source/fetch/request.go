package fetch

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"apollobar/internal/secret"
	"apollobar/internal/source/cookie"
)

// MaxRedirects is the most redirects that one request follows.
const MaxRedirects = 10

// maxRetryAfter keeps a mistaken header from silencing a watch.
const maxRetryAfter = 24 * time.Hour

// Request asks for one page.
type Request struct {
	URL *url.URL
	// Method is GET if it is empty. Body goes to no other host.
	Method, Body string
	// Header is the watch's own, which only its site gets.
	Header http.Header
	// Validators, if set, let the server answer 304.
	Validators Validators
	// StartOnly says that the start of the body is enough.
	StartOnly bool
	// Secrets, if any, are in URL, Header or Body, and go to no other host.
	Secrets *secret.Values
	// Jar, if any, has the cookies of a sign-in, and takes those that renew them.
	Jar *cookie.Jar
}

// MaySend reports whether the watch's own headers may go to u.
func (r Request) MaySend(u *url.URL) bool {
	return maySendHeaders(r.URL, u) && (r.Secrets == nil || sameServer(r.URL, u))
}

// Leak returns an error if asking for u, with these other texts, would take a secret or a sign-in's cookie elsewhere.
func (r Request) Leak(u *url.URL, carried ...string) error {
	text := strings.Join(append(carried, strings.TrimPrefix(u.String(), u.Scheme)), "\n")
	switch {
	case !r.MaySend(u) && r.Secrets.Within(text):
		return Errorf("redirects", "the address redirects to %s://%s with a secret in it, and was not followed; if you trust that site, put its address in {url}", u.Scheme, u.Host)
	case r.Jar != nil && !r.Jar.Serves(u) && r.Jar.Secrets(nil).Within(strings.Replace(text, u.Host, "", 1)):
		return SignedOut(r.URL, "it redirects to "+u.Host+" with one of its cookies, which was not followed")
	}
	return nil
}

// OwnHeader is what the watch's own site is sent: its headers and any password in
// its address. Headers copied from a browser often include some that would make the
// answer unreadable or empty, and those are left out.
func (r Request) OwnHeader() http.Header {
	if len(r.Header) == 0 && r.URL.User == nil {
		return nil
	}
	own := &http.Request{Header: http.Header{}}
	if user := r.URL.User; user != nil {
		password, _ := user.Password()
		own.SetBasicAuth(user.Username(), password)
	}
	for name, values := range r.Header {
		switch name = http.CanonicalHeaderKey(name); name {
		case "Accept-Encoding", "Connection", "Content-Length", "If-Modified-Since", "If-None-Match":
		default:
			own.Header[name] = values
		}
	}
	return own.Header
}

// Response is the answer at the end of any redirects, whatever its status.
type Response struct {
	// URL is the final address.
	URL    *url.URL
	Status int
	Header http.Header
	// Unchanged says that the server confirmed the Request's Validators, and sent no body.
	Unchanged bool
	// BodyErr is why the body is incomplete. It is ignored unless the status is 2xx.
	BodyErr error
	// Gap is why a rendered page may be missing a part: its site failed one of its scripts.
	Gap error
}

// OK reports whether the status is 2xx.
func (p *Response) OK() bool { return p.Status/100 == 2 }

// Validators identify one version of the page at one address.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	// Address is a hash of where they came from, since a redirect can lead elsewhere next time.
	Address uint32 `json:"address,omitempty"`
}

func (v Validators) addTo(header http.Header) {
	if v.ETag != "" {
		header.Set("If-None-Match", v.ETag)
	} else {
		header.Set("If-Modified-Since", v.LastModified)
	}
}

// Validators returns those that can be trusted to change when the page does.
func (p *Response) Validators() Validators {
	const maxETag = 200
	if tag := p.Header.Get("Etag"); tag != "" && len(tag) <= maxETag && isASCII(tag) {
		return Validators{ETag: tag, Address: addressHash(p.URL)}
	}
	// A page can change twice within the second that Last-Modified names.
	modified, err := http.ParseTime(p.Header.Get("Last-Modified"))
	if err == nil && p.date().Sub(modified) > time.Second {
		return Validators{LastModified: p.Header.Get("Last-Modified"), Address: addressHash(p.URL)}
	}
	return Validators{}
}

// RetryAfter is the wait that the server asked for, or zero.
func (p *Response) RetryAfter() time.Duration {
	value := p.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 64); err == nil {
		return time.Duration(min(seconds, uint64(maxRetryAfter/time.Second))) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return min(max(at.Sub(p.date()), 0), maxRetryAfter)
	}
	if !p.RateLimited() || p.Header.Get("X-Ratelimit-Remaining") != "0" {
		return 0
	}
	// GitHub gives the time of the reset, and others the seconds until it.
	reset, _ := strconv.ParseInt(p.Header.Get("X-Ratelimit-Reset"), 10, 64)
	if now := p.date().Unix(); reset > now/2 {
		reset -= now
	}
	return time.Duration(min(max(reset, 60), int64(maxRetryAfter/time.Second))) * time.Second
}

// RateLimited reports whether the server refused because it was asked too often. GitHub says so with a 403.
func (p *Response) RateLimited() bool {
	return p.Status == http.StatusTooManyRequests ||
		p.Status == http.StatusForbidden && (p.Header.Get("X-Ratelimit-Remaining") == "0" || p.Header.Get("Retry-After") != "")
}

// date is the time by the server's clock, which may differ from ours.
func (p *Response) date() time.Time {
	if date, err := http.ParseTime(p.Header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}

func addressHash(u *url.URL) uint32 { return uint32(xxhash.Sum64String(u.String())) }

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
}

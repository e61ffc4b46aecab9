package fetch

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"apollobar/internal/source/body"
)

// hop is how far a Request has been redirected, and what is left of it there.
type hop struct {
	Request
	url          *url.URL
	method, body string
	// picked are the cookies that were set on the way, other than a sign-in's.
	picked *cookiejar.Jar
}

// follow moves on to where answer leads.
func (h *hop) follow(answer *Response, next *url.URL) error {
	if err := h.Leak(next); err != nil {
		return err
	}
	switch answer.Status {
	// A browser would drop the body at a 301, and so be answered another question.
	case http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		if (h.body != "" || h.method != http.MethodGet) && !sameServer(h.url, next) {
			return Errorf("redirects", "the address redirects to %s://%s, where the request's body and method are not sent; if you trust that site, put its address in {url}", next.Scheme, next.Host)
		}
	default:
		h.method, h.body = http.MethodGet, ""
	}
	if h.picked == nil {
		h.picked, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
	}
	if !h.Jar.Serves(h.url) {
		h.picked.SetCookies(h.url, (&http.Response{Header: answer.Header}).Cookies())
	}
	h.url = next
	return nil
}

func (h *hop) request(agent string) *http.Request {
	request := &http.Request{Method: h.method, URL: h.url, Header: http.Header{"User-Agent": {agent}, "Accept": {"*/*"}}}
	if h.MaySend(h.url) {
		maps.Copy(request.Header, h.OwnHeader())
		request.Host = request.Header.Get("Host")
	}
	if h.body != "" {
		request.Header.Set("Content-Type", BodyType(h.body, h.Header))
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(h.body)), nil }
		request.Body, _ = request.GetBody()
		request.ContentLength = int64(len(h.body))
	} else if h.Body != "" {
		request.Header.Del("Content-Type")
	}
	h.addCookies(request.Header)
	// A browser mends what people paste; Go would send a space in a query as it is.
	if query := escapeQuery(h.url.RawQuery); query != h.url.RawQuery {
		escaped := *h.url
		escaped.RawQuery = query
		request.URL = &escaped
	}
	return request
}

// BodyType is the media type that header gives a body, and otherwise that of JSON or of a form.
func BodyType(body string, header http.Header) string {
	switch stated := header.Get("Content-Type"); {
	case stated != "":
		return stated
	case json.Valid([]byte(body)):
		return "application/json"
	}
	return "application/x-www-form-urlencoded"
}

// addCookies adds those of a sign-in and those set on the way here, which replace the watch's own of the same name.
func (h *hop) addCookies(header http.Header) {
	var fresh []string
	for _, c := range h.Jar.For(h.url) {
		fresh = append(fresh, c.Pair())
	}
	if h.picked != nil {
		for _, c := range h.picked.Cookies(h.url) {
			// A cookie goes to every port of its host, and a secret must not.
			if h.Leak(h.url, c.String()) == nil {
				fresh = append(fresh, c.String())
			}
		}
	}
	if len(fresh) == 0 {
		return
	}
	pairs := slices.Clone(fresh)
	for pair := range strings.SplitSeq(strings.Join(header["Cookie"], ";"), ";") {
		pair = strings.TrimSpace(pair)
		name, _, _ := strings.Cut(pair, "=")
		if pair != "" && !slices.ContainsFunc(fresh, func(other string) bool { return strings.HasPrefix(other, name+"=") }) {
			pairs = append(pairs, pair)
		}
	}
	header.Set("Cookie", strings.Join(pairs, "; "))
}

func escapeQuery(query string) string {
	var escaped strings.Builder
	for _, b := range []byte(query) {
		if b <= ' ' || b > '~' || b == '"' || b == '<' || b == '>' {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// redirect returns where answer sends its reader, or nil.
func redirect(answer *Response, into *body.Buffer) (*url.URL, error) {
	var target string
	switch answer.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		target = answer.Header.Get("Location")
	case http.StatusOK:
		if target = refreshTarget(answer.Header.Get("Refresh")); target == "" && mayBeHTML(answer.Header) {
			target = metaRefresh(into.Head(refreshWindow))
		}
	}
	if target == "" {
		return nil, nil
	}
	next, err := answer.URL.Parse(target)
	if err != nil || next.Host == "" || next.Scheme != "http" && next.Scheme != "https" {
		return nil, BadRedirect(answer.URL)
	}
	return next, nil
}

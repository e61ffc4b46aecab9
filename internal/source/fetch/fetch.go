// Package fetch gets a page as a careful browser would, short of running its scripts.
package fetch

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"apollobar/internal/mac/network"
	"apollobar/internal/source/body"
)

// PerHost is how many connections one host should get at a time.
const PerHost = 6

const (
	connectTimeout = 30 * time.Second
	// asideTimeout bounds the wait for a body that comes with an error or a redirect.
	asideTimeout = 500 * time.Millisecond
)

// Dialer opens a connection, as net.Dialer.DialContext does.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// Client fetches pages and keeps connections for reuse until Close.
type Client struct {
	agent     string
	transport *http.Transport
}

// NewClient returns a Client that calls itself agent and goes through any proxy.
func NewClient(agent string, dial Dialer) *Client {
	return &Client{agent: agent, transport: &http.Transport{
		Proxy: network.Proxy, OnProxyConnectResponse: network.Tunnel,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			// The transport lets a dial outlive its request.
			ctx, cancel := context.WithTimeout(ctx, connectTimeout)
			defer cancel()
			return dial(ctx, network, address)
		},
		TLSHandshakeTimeout:    connectTimeout,
		ForceAttemptHTTP2:      true,
		MaxIdleConns:           64,
		MaxIdleConnsPerHost:    PerHost,
		IdleConnTimeout:        3 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
		// A page that is not being read yet may wait in memory up to this size.
		HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 1 << 20},
	}}
}

// Close ends the connections that are not in use.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Get follows req to its last answer, whose body it leaves in the buffer.
func (c *Client) Get(ctx context.Context, req Request, into *body.Buffer, progress *Progress) (*Response, error) {
	var jar http.CookieJar
	at := req.URL
	for range MaxRedirects + 1 {
		answer, err := c.getOnce(ctx, req, at, jar, into, progress)
		if err != nil {
			return nil, err
		}
		next, err := redirect(answer, into)
		if err != nil {
			return nil, err
		}
		if next == nil {
			progress.Got(req.URL, answer)
			return answer, nil
		}
		if err := req.Leak(next); err != nil {
			return nil, err
		}
		if jar == nil {
			jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List})
		}
		jar.SetCookies(at, (&http.Response{Header: answer.Header}).Cookies())
		into.Reset()
		at = next
	}
	return nil, TooManyRedirects(req.URL)
}

func (c *Client) getOnce(ctx context.Context, req Request, at *url.URL, jar http.CookieJar, into *body.Buffer, progress *Progress) (*Response, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	request := c.request(req, at, jar)
	conditional := req.Validators != Validators{} && req.Validators.Address == addressHash(at)
	if conditional {
		req.Validators.addTo(request.Header)
	}

	progress.Asking(at)
	response, err := c.transport.RoundTrip(request.WithContext(c.traced(ctx, at, progress)))
	switch {
	case err != nil && progress.isConnected():
		return nil, NoAnswer(at, reason(err))
	case err != nil:
		return nil, connectError(at, err)
	}
	defer response.Body.Close()

	answer := &Response{URL: at, Status: response.StatusCode, Header: response.Header}
	answer.Unchanged = conditional && answer.Status == http.StatusNotModified
	switch {
	case answer.OK():
		progress.Reading()
		answer.BodyErr = bodyError(at, readBody(response, into, req.StartOnly))
	case !answer.Unchanged:
		defer time.AfterFunc(asideTimeout, cancel).Stop()
		_ = readBody(response, into, true) // it can only improve the error
	}
	return answer, nil
}

func (c *Client) traced(ctx context.Context, at *url.URL, progress *Progress) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		// The transport asks again when a connection that it kept turns out to be dead.
		GetConn: func(string) { progress.Asking(at) },
		GotConn: func(info httptrace.GotConnInfo) {
			var peer netip.Addr
			if address, ok := info.Conn.RemoteAddr().(*net.TCPAddr); ok {
				if proxy, _ := network.CurrentProxies().For(at); proxy == nil {
					peer = address.AddrPort().Addr()
				}
			}
			progress.Connected(peer)
		},
	})
}

func (c *Client) request(req Request, at *url.URL, jar http.CookieJar) *http.Request {
	request := &http.Request{Method: http.MethodGet, URL: at, Header: http.Header{
		"User-Agent": {c.agent},
		"Accept":     {"*/*"},
	}}
	if req.MaySend(at) {
		maps.Copy(request.Header, req.OwnHeader())
		request.Host = request.Header.Get("Host")
	}
	if jar != nil {
		addCookies(request, jar.Cookies(at))
	}
	// A browser mends what people paste; Go would send a space in a query as it is.
	if query := escapeQuery(at.RawQuery); query != at.RawQuery {
		escaped := *at
		escaped.RawQuery = query
		request.URL = &escaped
	}
	return request
}

// addCookies adds those set on the way here, which replace the watch's own of the same name.
func addCookies(request *http.Request, cookies []*http.Cookie) {
	var pairs []string
	fresh := map[string]bool{}
	for _, cookie := range cookies {
		pairs = append(pairs, cookie.String())
		fresh[cookie.Name] = true
	}
	for pair := range strings.SplitSeq(strings.Join(request.Header["Cookie"], ";"), ";") {
		pair = strings.TrimSpace(pair)
		if name, _, _ := strings.Cut(pair, "="); pair != "" && !fresh[name] {
			pairs = append(pairs, pair)
		}
	}
	if len(pairs) > 0 {
		request.Header.Set("Cookie", strings.Join(pairs, "; "))
	}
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

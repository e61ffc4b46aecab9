// Package fetch gets a page as a careful browser would, short of running its scripts.
package fetch

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"time"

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
	// sheetSlots bounds the style sheets that are on their way, for all watches together.
	sheetSlots chan struct{}
}

// NewClient returns a Client that calls itself agent and goes through any proxy.
func NewClient(agent string, dial Dialer) *Client {
	return &Client{agent: agent, sheetSlots: make(chan struct{}, PerHost), transport: &http.Transport{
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
	at := &hop{Request: req, url: req.URL, method: cmp.Or(req.Method, http.MethodGet), body: req.Body}
	for range MaxRedirects + 1 {
		answer, err := c.getOnce(ctx, at, into, progress)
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
		if err := at.follow(answer, next); err != nil {
			return nil, err
		}
		into.Reset()
	}
	return nil, TooManyRedirects(req.URL)
}

func (c *Client) getOnce(ctx context.Context, h *hop, into *body.Buffer, progress *Progress) (*Response, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	at, request := h.url, h.request(c.agent)
	// Beside any other method, a validator is a precondition.
	conditional := h.method == http.MethodGet && h.body == "" && h.Validators != Validators{} && h.Validators.Address == addressHash(at)
	if conditional {
		h.Validators.addTo(request.Header)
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
	// The old cookie may be spent already, whatever becomes of the rest.
	if err := h.Jar.Take(at, response.Header); err != nil {
		return nil, err
	}

	answer := &Response{URL: at, Status: response.StatusCode, Header: response.Header}
	answer.Unchanged = conditional && answer.Status == http.StatusNotModified
	switch {
	case answer.OK():
		progress.Reading()
		answer.BodyErr = bodyError(at, readBody(response, into, h.StartOnly))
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

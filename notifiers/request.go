package notifiers

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"

	"apollobar/internal/mac/network"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// replyLimit has room for a server that answers with the whole message.
const replyLimit = 32 << 10

// request is one POST of JSON. Its address is as secret as a password, so no
// error repeats any part of it.
type request struct {
	to     *url.URL
	header http.Header
	body   []byte
	// key, if set, lets the receiver drop a repeat.
	key string
	// secrets are those that are in neither to nor header.
	secrets []string
	// credentials names the settings to check after a 401 or 403.
	credentials string
	// waitsInMilliseconds is a server that does not give Retry-After in seconds.
	waitsInMilliseconds bool
}

func parseAddress(address, example string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if address == "" {
		return nil, problem.Of("url", "url is missing; give one like %s", example)
	}
	if !plain.IsWebLink(address) || strings.Contains(address, " ") {
		return nil, problem.Of("url", "url is not an http or https address; write it like %s", example)
	}
	return url.Parse(address)
}

// post makes exactly one request, and returns the start of the reply.
func (r request) post(ctx context.Context) (Result, []byte) {
	// From the moment that there is a connection, the request may have been written.
	var connected atomic.Bool
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	req, err := http.NewRequestWithContext(traced, http.MethodPost, r.to.String(), bytes.NewReader(r.body))
	if err != nil {
		return failed(NoRC, "the address cannot be requested; check the channel's url"), nil
	}
	req.GetBody = nil // with it, net/http replays a POST that has an Idempotency-Key
	r.setHeaders(req)

	client := http.Client{
		Transport: &http.Transport{Proxy: network.Proxy, OnProxyConnectResponse: network.Tunnel, DisableKeepAlives: true},
		// A redirect would turn the POST into a GET, or take the secrets elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	switch {
	case err != nil && !connected.Load():
		return cannotConnect(ctx, err), nil
	case err != nil:
		return unknown(NoRC, "no answer to the request (%s); check whether the message arrived", networkCause(ctx, err)), nil
	}
	defer resp.Body.Close()
	reply, _ := io.ReadAll(io.LimitReader(resp.Body, replyLimit)) // the status stands even if the rest is cut off
	return r.judge(resp, reply), reply
}

func (r request) setHeaders(req *http.Request) {
	for name, values := range r.header {
		for _, value := range values {
			req.Header.Add(name, value)
		}
	}
	for name, value := range map[string]string{
		"Content-Type":    "application/json",
		"User-Agent":      "apollo-bar",
		"Idempotency-Key": r.key,
	} {
		if value != "" && req.Header.Get(name) == "" {
			req.Header.Set(name, value)
		}
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
}

func cannotConnect(ctx context.Context, err error) Result {
	if cure := network.ProxyCure(err); cure != "" {
		return failed(NoRC, "cannot connect to the proxy (%s); %s", networkCause(ctx, err), cmp.Or(network.LocalCure(err), cure))
	}
	cure := cmp.Or(network.LocalCure(err), "check the network and the channel's url")
	return failed(NoRC, "cannot connect to the server (%s); %s", networkCause(ctx, err), cure)
}

// networkCause stands in for err's own text, which names the address.
func networkCause(ctx context.Context, err error) string {
	if ctx.Err() != nil {
		return "timed out"
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "its name was not found"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not trusted"
	}
	if errors.Is(err, network.ErrProxyPassword) {
		return network.ErrProxyPassword.Error()
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return "it speaks http, not https"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	return "the connection broke"
}

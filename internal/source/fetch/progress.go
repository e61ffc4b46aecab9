package fetch

import (
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"
)

// Progress is how far a request has got, which tells a slow site from a machine that
// is offline. The zero value is ready, and it is safe for concurrent use.
type Progress struct {
	mu        sync.Mutex
	at        *url.URL
	connected bool
	// nearby says that the connection went to this machine's own network.
	nearby   bool
	reading  bool
	answered string
}

// Asking notes that a connection is wanted for u.
func (p *Progress) Asking(u *url.URL) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.at, p.connected, p.nearby, p.reading = u, false, false, false
}

// Connected notes a connection, to peer if that is known and no proxy.
func (p *Progress) Connected(peer netip.Addr) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.connected, p.nearby = true, peer.IsValid() && !isRemoteIP(peer)
}

// Got notes an answer that is not a redirect, to a request that began at asked.
func (p *Progress) Got(asked *url.URL, answer *Response) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.connected, p.reading = true, true
	if isRemote(asked) && !p.nearby && !mayBePortal(asked, answer) {
		p.answered = hostname(asked)
	}
}

// mayBePortal reports whether something on the way may have answered in the site's
// place, as a portal or a proxy can for plain http.
func mayBePortal(asked *url.URL, answer *Response) bool {
	switch answer.Status {
	case http.StatusNetworkAuthenticationRequired, http.StatusProxyAuthRequired:
		return true
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return asked.Scheme != "https"
	}
	return asked.Scheme != "https" && !SameSite(asked, answer.URL)
}

// Answered is the remote host that has really answered, if any.
func (p *Progress) Answered() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.answered
}

// TimedOut is the error of a request that has got no further within limit.
func (p *Progress) TimedOut(limit time.Duration) *Error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.at == nil:
		return Errorf("timeout", "timed out after %v before the page was asked for; raise {timeout}", limit)
	case !p.connected:
		return Errorf("timeout", "timed out after %v connecting to %s; check the address and the network", limit, p.at.Host).reaching(p.at)
	case !p.reading:
		return Errorf("timeout", "timed out after %v waiting for %s to answer; raise {timeout} if it is only slow", limit, p.at.Host)
	default:
		return Errorf("timeout", "timed out after %v before the page from %s was complete; raise {timeout} if it is only slow", limit, p.at.Host)
	}
}

// Reading notes that the answer has begun.
func (p *Progress) Reading() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reading = true
}

func (p *Progress) isConnected() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.connected
}

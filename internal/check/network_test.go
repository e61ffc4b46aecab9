package check

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/fake/networktest"
	"apollobar/internal/question"
	"apollobar/internal/source/fetch"
)

func setProxy(t *testing.T, proxy, except string) {
	for name, value := range map[string]string{"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "NO_PROXY": except} {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
}

// withDialer returns a Checker for which dial stands in for the whole network.
func withDialer(t *testing.T, dial fetch.Dialer) *Checker {
	setProxy(t, "", "")
	c := New("1")
	c.dial = dial
	return c
}

func failingDialer(err error) fetch.Dialer {
	return func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Err: err}
	}
}

// dialerTo connects every address to a loopback server, which seems to be at peer.
func dialerTo(server *httptest.Server, peer string) fetch.Dialer {
	return func(ctx context.Context, network, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		return disguisedConn{conn, &net.TCPAddr{IP: net.ParseIP(peer)}}, err
	}
}

type disguisedConn struct {
	net.Conn
	peer net.Addr
}

func (c disguisedConn) RemoteAddr() net.Addr { return c.peer }

const farAway = "203.0.113.9"

func expectReach(t *testing.T, r question.Result, unreachable, answered string) {
	t.Helper()
	var got string
	if r.Failure != nil {
		got = r.Failure.Unreachable
	}
	if got != unreachable || r.Answered != answered || strings.Contains(asJSON(r), "hunter2") {
		t.Errorf("want unreachable %q, answered %q and no secret: %s", unreachable, answered, asJSON(r))
	}
}

func TestOnlyARemoteHostCanBeUnreachable(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(page("<p>Hello</p>"))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	for _, c := range []struct {
		dial          fetch.Dialer
		cause, phrase string
	}{
		{failingDialer(os.NewSyscallError("connect", syscall.ENETUNREACH)), "connect", "network is unreachable"},
		{failingDialer(&net.DNSError{Err: "no such host", IsNotFound: true}), "dns", "no such host"},
		{dialerTo(untrusted, farAway), "tls", "certificate"},
		{dialerTo(newSite(t, page("no TLS here")).Server, farAway), "tls", "no secure connection"},
	} {
		for host, unreachable := range map[string]string{"shop.example": "shop.example", "nas.local": "", "192.168.1.9": ""} {
			w := urlWatch("https://me:hunter2@"+host+"/item?code=hunter2", "lacks", "Sold out")
			r := await(t, start(t, withDialer(t, c.dial), Job{Watch: w})[0])
			expect(t, r, c.cause, host, c.phrase)
			expectReach(t, r, unreachable, "")
		}
	}
}

func TestTimeoutBeforeAndAfterConnecting(t *testing.T) {
	neverConnects := func(ctx context.Context, _, _ string) (net.Conn, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	neverAnswers := func(context.Context, string, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		go io.Copy(io.Discard, theirs) //nolint:errcheck // it ends when ours is closed
		return ours, nil
	}
	for _, c := range []struct {
		address            string
		dial               fetch.Dialer
		timeout, after     time.Duration
		cause, unreachable string
	}{
		{"http://shop.example", neverConnects, 5 * time.Second, 5 * time.Second, "timeout", "shop.example"},
		{"http://shop.example", neverConnects, time.Hour, 30 * time.Second, "connect", "shop.example"},
		{"http://nas.local", neverConnects, 5 * time.Second, 5 * time.Second, "timeout", ""},
		{"https://shop.example", neverAnswers, 5 * time.Second, 5 * time.Second, "timeout", "shop.example"},
		{"https://shop.example", neverAnswers, time.Hour, 30 * time.Second, "tls", "shop.example"},
		{"http://shop.example", neverAnswers, 45 * time.Second, 45 * time.Second, "timeout", ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			w, began := urlWatch(c.address, "changes", ""), time.Now()
			w.Timeout = c.timeout
			r := await(t, start(t, withDialer(t, c.dial), Job{Watch: w})[0])
			expect(t, r, c.cause)
			expectReach(t, r, c.unreachable, "")
			if took := time.Since(began); took != c.after {
				t.Errorf("%s took %v, want %v", c.address, took, c.after)
			}
		})
	}
}

func TestWhatProvesThatWeAreOnline(t *testing.T) {
	s := newSite(t, routes{
		"/item":    page("<p>Sold out</p>"),
		"/portal":  page("<p>Free Wi-Fi</p>"),
		"/511":     reply(511, ""),
		"/502":     reply(502, ""),
		"/hijack":  redirectTo("http://wifi.example/portal"),
		"/gateway": redirectTo("http://192.168.1.1/portal"),
	}.handle)
	for _, c := range []struct{ address, peer, want, unreachable, answered string }{
		{"http://shop.example/item", farAway, notYet, "", "shop.example"},
		{"http://shop.example/missing", farAway, "status 404", "", "shop.example"},
		{"http://shop.example/item", "192.168.1.9", notYet, "", ""},
		{"http://nas.local/item", farAway, notYet, "", ""},
		{"http://shop.example/502", farAway, "status 502", "", ""},
		{"http://shop.example/511", farAway, "portal", "shop.example", ""},
		{"http://shop.example/gateway", farAway, "portal", "shop.example", ""},
		{"http://shop.example/hijack", farAway, "redirect to another site", "", ""},
	} {
		r := await(t, start(t, withDialer(t, dialerTo(s.Server, c.peer)), Job{Watch: urlWatch(c.address, "lacks", "Sold out")})[0])
		expect(t, r, c.want)
		expectReach(t, r, c.unreachable, c.answered)
	}
}

func TestChecksResumeAfterBeingOffline(t *testing.T) {
	w := track(t, urlWatch("http://shop.example/item", "changes", ""))
	online := withDialer(t, dialerTo(newSite(t, page("<p>Sold out</p>")).Server, farAway))
	w.checker = online
	expect(t, w.check(), notYet)
	w.checker = withDialer(t, failingDialer(syscall.ENETUNREACH))
	expectReach(t, w.check(), "shop.example", "")
	w.checker = online
	expect(t, w.check(), notYet)
}

func TestProxyVariables(t *testing.T) {
	proxy := newSite(t, page("<p>Through the proxy</p>"))
	c := withDialer(t, func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != proxy.Listener.Addr().String() {
			return failingDialer(syscall.ECONNREFUSED)(ctx, network, address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	})
	check := func(address string) question.Result {
		defer eventually(t, "the checker goes idle", c.isIdle)
		return await(t, start(t, c, Job{Watch: urlWatch(address, "contains", "proxy")})[0])
	}
	setProxy(t, proxy.URL, "direct.example")
	r := check("http://shop.example/item")
	expect(t, r, met)
	expectReach(t, r, "", "shop.example")
	if got := proxy.drain()[0].RequestURI; got != "http://shop.example/item" {
		t.Errorf("the proxy was asked for %s", got)
	}
	expect(t, check("http://direct.example/item"), "connect")

	proxy.serve(reply(http.StatusBadGateway, ""))
	expectReach(t, check("https://shop.example/item"), "shop.example", "")

	setProxy(t, "http://me:hunter2@proxy.example", "")
	r = check("http://shop.example/item")
	expect(t, r, "connect", "its proxy")
	expectReach(t, r, "shop.example", "")
}

func TestTheSystemsProxy(t *testing.T) {
	proxy := newSite(t, page("<p>Through the proxy</p>"))
	c := withDialer(t, func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != proxy.Listener.Addr().String() {
			return failingDialer(syscall.ECONNREFUSED)(ctx, network, address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	})
	networktest.Mac(t, networktest.Through(proxy.Listener.Addr()))
	expect(t, await(t, start(t, c, Job{Watch: urlWatch("http://shop.example/item", "contains", "proxy")})[0]), met)
}

func TestAProxyThatWantsAPassword(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) }))
	defer proxy.Close()
	c := withDialer(t, func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, proxy.Listener.Addr().String())
	})
	networktest.Mac(t, networktest.Through(proxy.Listener.Addr()))
	r := await(t, start(t, c, Job{Watch: urlWatch("https://shop.invalid/", "contains", "done")})[0])
	expect(t, r, "connect", "its proxy: it wants a password", "HTTPS_PROXY")
}

func TestALocalNetworkRefusalNamesItsSwitch(t *testing.T) {
	c := withDialer(t, func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Addr: &net.TCPAddr{IP: net.IPv4(192, 168, 1, 9)}, Err: syscall.EHOSTUNREACH}
	})
	networktest.Mac(t, "")
	r := await(t, start(t, c, Job{Watch: urlWatch("http://nas.local/", "contains", "done")})[0])
	expect(t, r, "connect", "no route to host", "Privacy & Security > Local Network")
}

// Package network is the network as a Mac has it: a proxy that is set in System
// Settings rather than in variables, and a local network that needs permission.
package network

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// simpleNames stands in a list of exceptions for every name without a dot, as it does in a browser.
const simpleNames = "<local>"

// Proxies is the way to the web from this process.
type Proxies struct {
	httpproxy.Config
	// System says that Config is from System Settings, and not from the variables.
	System bool
	// PAC says that System Settings asks for a proxy script, which is not read.
	PAC bool
	// Err is why System Settings could not be read this time.
	Err error
}

// CurrentProxies returns those of the proxy variables or, if they name none,
// the system's: launchd gives an agent no variables.
func CurrentProxies() Proxies {
	variables := *httpproxy.FromEnvironment()
	if variables.HTTPProxy != "" || variables.HTTPSProxy != "" {
		return Proxies{Config: variables}
	}
	p := system.proxies()
	p.NoProxy = strings.Trim(p.NoProxy+","+variables.NoProxy, ",")
	return p
}

// Proxy is for http.Transport.Proxy.
func Proxy(r *http.Request) (*url.URL, error) { return CurrentProxies().For(r.URL) }

// ErrProxyPassword is wrapped by the error of a request that the proxy refused for want of one.
var ErrProxyPassword = errors.New("it wants a password")

// Tunnel is for http.Transport.OnProxyConnectResponse. Without it, a refusal looks like the site's own.
func Tunnel(_ context.Context, _ *url.URL, _ *http.Request, answer *http.Response) error {
	if answer.StatusCode == http.StatusProxyAuthRequired {
		return &net.OpError{Op: "proxyconnect", Net: "tcp", Err: ErrProxyPassword}
	}
	return nil
}

// ProxyCure returns "" unless err is a failure to get as far as the proxy, or past it.
func ProxyCure(err error) string {
	if errors.Is(err, ErrProxyPassword) {
		return "give the password in HTTPS_PROXY, as one in the Keychain is not read, or make the site an exception to the proxy"
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "proxyconnect" {
		return "check the network, and the proxy that `apollo-watch doctor` names"
	}
	return ""
}

// For returns the proxy that leads to u, or nil. Loopback never has one.
func (p Proxies) For(u *url.URL) (*url.URL, error) {
	if p.System && p.excepts(strings.ToLower(u.Hostname())) {
		return nil, nil
	}
	return p.ProxyFunc()(u)
}

// excepts applies the exceptions that NO_PROXY has no form for, such as 192.168.*.
func (p Proxies) excepts(host string) bool {
	_, notAnAddress := netip.ParseAddr(host)
	for pattern := range strings.SplitSeq(p.NoProxy, ",") {
		if matches, _ := path.Match(pattern, host); matches || pattern == simpleNames && notAnAddress != nil && !strings.Contains(host, ".") {
			return true
		}
	}
	return false
}

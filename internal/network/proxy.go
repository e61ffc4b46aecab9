// Package network is the network as a Mac has it: a proxy that is set in System
// Settings rather than in variables, and a local network that needs permission.
package network

import (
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

// Package cookie keeps one site's cookies as a browser would. Unlike net/http/cookiejar
// it can list them, keeps to one port, and takes any value that a browser takes.
package cookie

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// Cookie is stored, so every later release must read these fields.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Domain starts with a dot if the hosts under it get the cookie too.
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is zero for one that lasts as long as the session.
	Expires  time.Time `json:"expires,omitzero"`
	Secure   bool      `json:"secure,omitempty"`
	HTTPOnly bool      `json:"http_only,omitempty"`
	SameSite string    `json:"same_site,omitempty"`
}

// Pair is the cookie as a request carries it.
func (c Cookie) Pair() string { return strings.TrimPrefix(c.Name+"="+c.Value, "=") }

// Site is a registered domain, with its port if that is an unusual one.
type Site string

// SiteOf returns the site that u belongs to.
func SiteOf(u *url.URL) Site {
	site := registered(hostOf(u))
	if port := u.Port(); port != "" && port != "80" && port != "443" {
		site = net.JoinHostPort(site, port)
	}
	return Site(site)
}

// Owns reports whether c is a cookie of the site, or of a host under it.
func (s Site) Owns(c Cookie) bool {
	host, _, err := net.SplitHostPort(string(s))
	if err != nil {
		host = string(s)
	}
	return registered(strings.Trim(c.Domain, ".[]")) == host
}

func hostOf(u *url.URL) string {
	host := strings.ToLower(strings.TrimSuffix(u.Hostname(), "."))
	if ascii, err := idna.Punycode.ToASCII(host); err == nil {
		return ascii
	}
	return host
}

func registered(host string) string {
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	domain, _ := publicsuffix.EffectiveTLDPlusOne(host)
	return cmp.Or(domain, host)
}

func (c Cookie) isExpired() bool { return !c.Expires.IsZero() && !c.Expires.After(time.Now()) }

func (c Cookie) isFor(u *url.URL) bool {
	rest, isUnder := strings.CutPrefix(cmp.Or(u.EscapedPath(), "/"), c.Path)
	isUnder = isUnder && (rest == "" || rest[0] == '/' || strings.HasSuffix(c.Path, "/"))
	return isUnder && c.isForHost(hostOf(u)) && (!c.Secure || isSecure(u)) && !c.isExpired()
}

func (c Cookie) isForHost(host string) bool {
	return strings.Trim(c.Domain, ".[]") == host || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix(host, c.Domain)
}

// isSecure counts this machine in, as a browser does.
func isSecure(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || ip.IsLoopback() || strings.HasSuffix("."+hostOf(u), ".localhost")
}

// parse reads a Set-Cookie header that came from u.
func parse(header string, u *url.URL) (c Cookie, ok bool) {
	// Package http refuses values that sites do set, such as JSON, so it reads only the attributes.
	pair, attributes, _ := strings.Cut(header, ";")
	name, value, ok := strings.Cut(pair, "=")
	set, err := http.ParseSetCookie("n=v;" + attributes)
	if !ok || err != nil {
		return c, false
	}
	c = Cookie{
		Name: strings.TrimSpace(name), Value: strings.TrimSpace(value), Domain: hostOf(u), Path: set.Path,
		Expires: set.Expires, Secure: set.Secure, HTTPOnly: set.HttpOnly,
		SameSite: map[http.SameSite]string{http.SameSiteLaxMode: "Lax", http.SameSiteStrictMode: "Strict", http.SameSiteNoneMode: "None"}[set.SameSite],
	}
	// An address, or a name such as localhost, has no hosts under it.
	domain := strings.ToLower(strings.TrimPrefix(set.Domain, "."))
	if domain != "" && (domain != c.Domain || registered("www."+domain) == registered(domain)) {
		c.Domain = "." + domain
	}
	if path := u.EscapedPath(); !strings.HasPrefix(c.Path, "/") {
		c.Path = cmp.Or(path[:max(strings.LastIndexByte(path, '/'), 0)], "/")
	}
	if set.MaxAge != 0 {
		const longest = 400 * 24 * 60 * 60 // as in a browser
		c.Expires = time.Now().Add(time.Duration(min(set.MaxAge, longest)) * time.Second).Round(0)
	}
	return c, c.isForHost(hostOf(u)) && (!c.Secure || isSecure(u))
}

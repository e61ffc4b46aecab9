package fetch

import (
	"cmp"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/language"

	"apollobar/internal/plain"
)

// Show is an address fit for a message: without its credentials, query or fragment.
func Show(u *url.URL) string {
	path, _, _ := strings.Cut(u.Path, ";")
	return plain.Line(u.Host+path, 100)
}

// hostname is u's host as DNS spells it.
func hostname(u *url.URL) string {
	name := strings.ToLower(strings.TrimSuffix(u.Hostname(), "."))
	if ascii, err := idna.Punycode.ToASCII(name); err == nil {
		return ascii
	}
	return name
}

func withoutWWW(u *url.URL) string { return strings.TrimPrefix(hostname(u), "www.") }

// samePort allows for the change of port that comes with a change of scheme.
func samePort(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		if port := u.Port(); port != "80" && port != "443" {
			return port
		}
		return ""
	}
	return a.Scheme != b.Scheme || port(a) == port(b)
}

// SameSite reports whether two addresses share a registered domain and a port.
func SameSite(a, b *url.URL) bool {
	domain := func(u *url.URL) string {
		if domain, err := publicsuffix.EffectiveTLDPlusOne(withoutWWW(u)); err == nil {
			return domain
		}
		return withoutWWW(u)
	}
	return a == b || domain(a) == domain(b) && samePort(a, b)
}

// maySendHeaders reports whether headers meant for asked may go to u: to the same
// host or one under it, and never from https to plain http.
func maySendHeaders(asked, u *url.URL) bool {
	if asked.Scheme == "https" && u.Scheme != "https" {
		return false
	}
	return asked == u || SameSite(asked, u) && strings.HasSuffix("."+hostname(u), "."+withoutWWW(asked))
}

// sameServer reports whether u has asked's host and port, or is only its move from http to https.
func sameServer(asked, u *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return hostname(u) == hostname(asked) &&
		(u.Scheme == asked.Scheme && port(u) == port(asked) || u.Scheme == "https" && port(asked) == "80" && port(u) == "443")
}

// SamePage reports whether final is asked in another spelling: another scheme, www,
// a trailing slash, index.html, letter case, or with more in its query.
func SamePage(asked, final *url.URL) bool {
	return asked == final || withoutWWW(asked) == withoutWWW(final) && samePort(asked, final) &&
		slices.Equal(segments(asked), segments(final)) && keepsQuery(asked, final)
}

func keepsQuery(asked, final *url.URL) bool {
	kept := final.Query()
	for name, values := range asked.Query() {
		isTracker := strings.HasPrefix(name, "utm_") || name == "fbclid" || name == "gclid"
		if !isTracker && !slices.Equal(values, kept[name]) {
			return false
		}
	}
	return true
}

// segments are the parts of u's path, less an index file.
func segments(u *url.URL) []string {
	path, _, _ := strings.Cut(strings.ToLower(u.Path), ";")
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	if len(parts) > 0 {
		switch parts[len(parts)-1] {
		case "index.html", "index.htm", "index.php", "index.jsp", "default.asp", "default.aspx":
			return parts[:len(parts)-1]
		}
	}
	return parts
}

// LedHome reports whether a request for some other page ended at a home page.
func LedHome(asked, final *url.URL) bool {
	return asked != final && isHome(final) && (!isHome(asked) || !keepsQuery(asked, final))
}

func isHome(u *url.URL) bool {
	return !slices.ContainsFunc(segments(u), func(part string) bool { return part != "home" && part != "home.html" && !isLocale(part) })
}

// LedAway reports whether a request for a page ended where a site sends those whose
// page is gone or closed: at a section above it, the search, or an error page.
func LedAway(asked, final *url.URL) bool {
	from, to := segments(asked), segments(final)
	if asked == final || isHome(asked) || len(to) == 0 {
		return false
	}
	isDeadEnd := func(parts []string) bool {
		return slices.Contains([]string{"404", "notfound", "pagenotfound", "error", "maintenance", "password", "search"}, bareName(parts[len(parts)-1]))
	}
	return len(to) < len(from) && slices.Equal(to, from[:len(to)]) || isDeadEnd(to) && !isDeadEnd(from)
}

// bareName is a part of an address without its extension or what sets its words apart.
func bareName(part string) string {
	name, _, _ := strings.Cut(part, ".")
	return strings.NewReplacer("-", "", "_", "").Replace(name)
}

// isLocale reports whether a part of a path is one like en, us or en-gb.
func isLocale(part string) bool {
	if len(part) == 5 && (part[2] == '-' || part[2] == '_') {
		return isLocale(part[:2]) && isLocale(part[3:])
	}
	if len(part) != 2 {
		return false
	}
	_, notLanguage := language.ParseBase(part)
	region, notRegion := language.ParseRegion(part)
	return notLanguage == nil || notRegion == nil && region.IsCountry()
}

// LedToGate reports whether a request for some other page ended at one that asks
// the visitor to sign in, to consent, to queue or to prove that they are human.
func LedToGate(asked, final *url.URL) bool {
	return asked != final && isGate(final) && !isGate(asked)
}

var gateNames = []string{
	"login", "logon", "signin", "wplogin", "servicelogin", "sso", "saml", "oauth", "oauth2", "authorize", "authwall",
	"consent", "cookieconsent", "cookiewall", "collectconsent", "captcha", "validatecaptcha", "waitingroom",
}

func isGate(u *url.URL) bool {
	names := segments(u)
	if labels := strings.Split(hostname(u), "."); len(labels) > 2 {
		names = append(names, labels[0])
	}
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(gateNames, bareName(name)) })
}

// isRemote reports whether reaching u needs more than this machine and its own network.
func isRemote(u *url.URL) bool {
	name := hostname(u)
	if ip, err := netip.ParseAddr(name); err == nil {
		return isRemoteIP(ip)
	}
	switch name[strings.LastIndexByte(name, '.')+1:] {
	case name, "localhost", "local", "localdomain", "lan", "home", "internal", "arpa":
		return false
	}
	return true
}

func isRemoteIP(ip netip.Addr) bool {
	ip = ip.Unmap()
	carrierOrVPN := netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64}), 10)
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !carrierOrVPN.Contains(ip)
}

package cookie

import (
	"net/http"
	"net/url"
	"slices"
	"sync"

	"apollobar/internal/secret"
)

// mostCookies is a browser's limit for one site. The oldest go first.
const mostCookies = 180

// Jar holds the cookies of one site, and gives them to no other. It is safe for concurrent use.
type Jar struct {
	site Site
	keep func([]Cookie) error

	mu      sync.Mutex
	cookies []Cookie
	// pairs are all that it has ever held.
	pairs   []string
	unsaved error
}

// NewJar returns a Jar that calls keep as soon as the site has changed its cookies.
func NewJar(site Site, cookies []Cookie, keep func([]Cookie) error) *Jar {
	j := &Jar{site: site, keep: keep}
	j.hold(cookies)
	return j
}

// Serves reports whether u is of the jar's site. j may be nil.
func (j *Jar) Serves(u *url.URL) bool { return j != nil && SiteOf(u) == j.site }

// All returns the cookies that have not expired.
func (j *Jar) All() []Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(j.cookies), Cookie.isExpired)
}

// For returns those to send to u, in the order in which a browser does.
func (j *Jar) For(u *url.URL) []Cookie {
	if !j.Serves(u) {
		return nil
	}
	cookies := slices.DeleteFunc(j.All(), func(c Cookie) bool { return !c.isFor(u) })
	slices.SortStableFunc(cookies, func(a, b Cookie) int { return len(b.Path) - len(a.Path) })
	return cookies
}

// Secrets returns others with the cookies, past and present, since a page may repeat one that it has just replaced. j may be nil.
func (j *Jar) Secrets(others *secret.Values) *secret.Values {
	if j == nil {
		return others
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return others.WithCookies(j.pairs)
}

func (j *Jar) hold(cookies []Cookie) {
	j.cookies = cookies
	for _, c := range cookies {
		if !slices.Contains(j.pairs, c.Pair()) {
			j.pairs = append(j.pairs, c.Pair())
		}
	}
}

// Take applies the Set-Cookie headers of an answer from u.
func (j *Jar) Take(u *url.URL, answer http.Header) error {
	if !j.Serves(u) {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	cookies := slices.Clone(j.cookies)
	for _, header := range answer["Set-Cookie"] {
		c, ok := parse(header, u)
		i := slices.IndexFunc(cookies, func(old Cookie) bool { return old.Name == c.Name && old.Domain == c.Domain && old.Path == c.Path })
		if ok && i >= 0 {
			cookies[i] = c
		} else if ok {
			cookies = append(cookies, c)
		}
	}
	return j.replace(cookies)
}

// Replace takes the site's own from all the cookies that a browser now has.
func (j *Jar) Replace(cookies []Cookie) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.replace(slices.Clone(cookies))
}

func (j *Jar) replace(cookies []Cookie) error {
	cookies = slices.DeleteFunc(cookies, func(c Cookie) bool { return c.isExpired() || !j.site.Owns(c) })
	cookies = cookies[max(0, len(cookies)-mostCookies):]
	if !slices.Equal(cookies, j.cookies) || j.unsaved != nil {
		j.hold(cookies)
		j.unsaved = j.keep(cookies)
	}
	return j.unsaved
}

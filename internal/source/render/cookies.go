package render

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"apollobar/internal/source/cookie"
)

// giveCookies hands the browser those of the watch's sign-in.
func (l *loader) giveCookies() error {
	if l.req.Jar == nil {
		return nil
	}
	asked := l.req.URL
	port, _ := net.LookupPort("tcp", cmp.Or(asked.Port(), asked.Scheme))
	for _, c := range l.req.Jar.All() {
		from := url.URL{Scheme: asked.Scheme, Host: net.JoinHostPort(strings.Trim(c.Domain, ".[]"), strconv.Itoa(port))}
		param := &network.CookieParam{
			Name: c.Name, Value: c.Value, URL: from.String(), Path: c.Path,
			Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: network.CookieSameSite(c.SameSite), SourcePort: int64(port),
		}
		if strings.HasPrefix(c.Domain, ".") {
			param.Domain = c.Domain
		}
		if !c.Expires.IsZero() {
			param.Expires = cdp.TimeSinceEpoch(c.Expires.Unix())
		}
		// One at a time, since a fetch may have taken one that a browser refuses.
		if _, err := chromedp.Call(l.ctx, network.SetCookies, network.SetCookiesParams{Cookies: []*network.CookieParam{param}}); err != nil && !isRefusal(err) {
			return err
		}
	}
	l.keeping.Lock()
	defer l.keeping.Unlock()
	l.given = true
	return nil
}

// keepCookies saves those of the watch's sign-in as the browser now has them.
func (l *loader) keepCookies() error {
	l.keeping.Lock()
	defer l.keeping.Unlock()
	if !l.given {
		return nil
	}
	cookies, err := cookiesOf(l.ctx)
	if err != nil {
		return err
	}
	return l.req.Jar.Replace(cookies)
}

// keepLastCookies also stops those saves that events have yet to make, since the jar is the next check's afterwards.
func (l *loader) keepLastCookies() error {
	err := l.keepCookies()
	l.keeping.Lock()
	defer l.keeping.Unlock()
	l.given = false
	return err
}

func cookiesOf(ctx context.Context) (cookies []cookie.Cookie, _ error) {
	all, err := chromedp.CallBrowser(ctx, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: chromedp.FromContext(ctx).BrowserContextID})
	for _, c := range all.Cookies {
		kept := cookie.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: string(c.SameSite)}
		if !c.Session {
			kept.Expires = time.Unix(int64(c.Expires), 0)
		}
		cookies = append(cookies, kept)
	}
	return cookies, err
}

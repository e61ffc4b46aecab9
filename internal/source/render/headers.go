package render

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	intercept "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"apollobar/internal/source/fetch"
)

func headerOf(fields network.Headers) http.Header {
	header := http.Header{}
	for name, value := range fields {
		header.Set(name, fmt.Sprint(value))
	}
	return header
}

// release lets a paused request go, unless it would take one of the watch's secrets elsewhere.
func (l *loader) release(e *intercept.EventRequestPaused) error {
	params := intercept.ContinueRequestParams{RequestID: e.RequestID}
	if u, err := url.Parse(e.Request.URL); err == nil {
		if leak := l.req.Leak(u, carried(e.Request)...); leak != nil && e.ResourceType == "Document" && e.FrameID == l.frame {
			return leak
		} else if leak != nil {
			go send(l, intercept.FailRequest, intercept.FailRequestParams{RequestID: e.RequestID, ErrorReason: "BlockedByClient"})
			return nil
		}
		params.Headers = l.headersFor(u, e.Request.Headers)
	}
	go send(l, intercept.ContinueRequest, params)
	return nil
}

// carried is what a page or its site has put in a request, beside its address.
func carried(r *network.Request) []string {
	header := headerOf(r.Headers)
	texts := []string{header.Get("Cookie"), header.Get("Authorization")}
	if from, err := url.Parse(header.Get("Referer")); err == nil {
		texts = append(texts, from.RequestURI())
	}
	for _, entry := range r.PostDataEntries {
		texts = append(texts, string(entry.Bytes))
	}
	return texts
}

// headersFor adds the watch's headers to a request to the watch's own site, and is nil for
// any other. The browser stops again at each redirect, and carries nothing over.
func (l *loader) headersFor(u *url.URL, own network.Headers) (entries []*intercept.HeaderEntry) {
	if len(l.header) == 0 || !l.req.MaySend(u) {
		return nil
	}
	header := headerOf(own)
	maps.Copy(header, l.header)
	for name, values := range header {
		// The browser refuses a request with a Host, and takes cookies from its jar.
		if name != "Host" && name != "Cookie" {
			entries = append(entries, &intercept.HeaderEntry{Name: name, Value: strings.Join(values, ", ")})
		}
	}
	return entries
}

// setCookies puts the watch's Cookie header in the browser's jar, for its own host
// with and without www.
func (l *loader) setCookies() error {
	asked := l.req.URL
	hosts := []string{asked.Host}
	if bare, ok := strings.CutPrefix(asked.Host, "www."); ok {
		hosts = append(hosts, bare)
	} else if net.ParseIP(asked.Hostname()) == nil {
		hosts = append(hosts, "www."+asked.Host)
	}
	hosts = slices.DeleteFunc(hosts, func(host string) bool { return !l.req.MaySend(&url.URL{Scheme: asked.Scheme, Host: host}) })
	port, _ := net.LookupPort("tcp", cmp.Or(asked.Port(), asked.Scheme))
	var cookies []*network.CookieParam
	for pair := range strings.SplitSeq(strings.Join(l.header["Cookie"], ";"), ";") {
		if name, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok {
			for _, host := range hosts {
				cookies = append(cookies, &network.CookieParam{
					Name: name, Value: value, URL: asked.Scheme + "://" + host + "/", Secure: asked.Scheme == "https", SourcePort: int64(port),
				})
			}
		}
	}
	if len(cookies) == 0 {
		return nil
	}
	_, err := chromedp.Call(l.ctx, network.SetCookies, network.SetCookiesParams{Cookies: cookies})
	if isRefusal(err) {
		return fetch.Errorf("cookie", "the browser refuses the Cookie in {headers}; copy it again, and use an https address")
	}
	return err
}

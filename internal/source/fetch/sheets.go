package fetch

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"
)

// Bounds on the style sheets of one page, all together.
const (
	maxSheets     = 32
	maxSheetBytes = 4 << 20
	sheetsTimeout = 10 * time.Second
)

// Sheets returns the text of those style sheets that are on the site of the page that req led to, by their addresses. They are
// asked for with none of its headers. One that cannot be had is left out, as a browser would leave it. Past the limits
// there are none, since a sheet that is never read may undo what the others say.
func (c *Client) Sheets(ctx context.Context, req Request, page *url.URL, links []string) map[string]string {
	isOwn := func(u *url.URL) bool {
		return u.Scheme == page.Scheme && u.User == nil && SameSite(page, u) && req.Leak(u) == nil
	}
	links = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(links))), func(link string) bool {
		u, err := url.Parse(link)
		return err != nil || !isOwn(u)
	})
	if len(links) > maxSheets {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, sheetsTimeout)
	defer cancel()
	client := &http.Client{Transport: c.transport, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if !isOwn(next.URL) || len(before) > MaxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}}

	var mu sync.Mutex
	var all sync.WaitGroup
	sheets, size := map[string]string{}, 0
	for _, link := range links {
		all.Go(func() {
			text := c.sheet(ctx, client, link)
			mu.Lock()
			defer mu.Unlock()
			if size += len(text); size > maxSheetBytes {
				cancel()
			} else if text != "" {
				sheets[link] = text
			}
		})
	}
	if all.Wait(); size > maxSheetBytes {
		return nil
	}
	return sheets
}

// sheet returns the text at link, up to just over the limit, or "".
func (c *Client) sheet(ctx context.Context, client *http.Client, link string) string {
	select {
	case c.sheetSlots <- struct{}{}:
		defer func() { <-c.sheetSlots }()
	case <-ctx.Done():
		return ""
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return ""
	}
	request.Header = http.Header{"User-Agent": {c.agent}, "Accept": {"text/css"}}
	response, err := client.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return ""
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, maxSheetBytes+1))
	if err != nil {
		return ""
	}
	return string(text)
}

package question

import (
	"bytes"
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"apollobar/internal/document"
)

// judgeMasked makes no news of a secret's new value on a page that repeats it. The page as it came
// then differs from the baseline, so the two are compared with their secrets masked. So is a
// baseline of an early release, which kept nothing else.
func (p *input) judgeMasked(ctx context.Context, r Result) Result {
	if p.secrets == nil || r.Baseline.Digest == "" && !r.Baseline.Listed {
		return r
	}
	old, stamp := p.old, p.secrets.Stamp()
	isStale := old.Secrets == 0 || old.Masked != "" && old.Secrets != stamp
	// Beside other conditions, the old baseline may be kept for news that is yet to be told.
	isKept := r.Baseline == old && (r.Met || len(p.question.clauses) > 1)
	if r.Baseline == old && !isStale || isKept && !r.Met {
		return r
	}
	masked, err := r, error(nil)
	raw, before := p.masked()
	if raw.URL != p.raw.URL || !bytes.Equal(raw.Body, p.raw.Body) || old.Masked != "" {
		masked, err = p.question.Judge(ctx, raw, before)
	}
	if !isKept {
		r.Baseline.Secrets, r.Baseline.Masked = stamp, ""
		if hashes := hashesOf(masked.Baseline); err == nil && hashes != hashesOf(r.Baseline) {
			r.Baseline.Masked = hashes
		}
	}
	if !isStale || !r.Met || err != nil {
		return r
	}
	masked.Memory, masked.doubt = r.Memory, r.doubt
	return masked
}

// masked returns the document and the old baseline with their secrets masked.
func (p *input) masked() (raw document.Raw, old Baseline) {
	var sought []string
	for _, c := range p.question.clauses {
		sought = append(sought, c.text)
	}
	for _, v := range p.question.Values {
		if !p.question.Source().Has(v.Key) {
			sought = append(sought, v.Text)
		}
	}
	mask := func(text string) string { return p.secrets.Mask(text, strings.Join(sought, " ")) }

	raw = p.raw
	raw.Body = []byte(mask(string(raw.Body)))
	if u, err := url.Parse(raw.URL); err == nil && mask(raw.URL) != raw.URL {
		raw.URL = mask((&url.URL{Scheme: u.Scheme, Host: u.Host, Path: mask(u.Path), RawQuery: mask(u.RawQuery)}).String())
	}
	if json.Unmarshal([]byte(p.old.Masked), &old) != nil {
		return raw, p.old
	}
	old.Text, old.Packed = mask(p.old.Text), p.old.Packed
	old.RewritePacked(mask)
	return raw, old
}

// hashesOf is what of b tells whether there is news.
func hashesOf(b Baseline) string {
	b.Text, b.Packed, b.Secrets, b.Masked = "", "", 0, ""
	text, _ := json.Marshal(b) // it has only strings and whole numbers
	return string(text)
}

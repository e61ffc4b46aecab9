package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"time"
)

const (
	selector = "div.product span.price"
	// bySelector is the same for urlwatch.
	bySelector = "[{css: " + selector + "}]"
)

// site serves shop pages, each with a price of its own two thirds of the way down.
type site struct {
	*httptest.Server
	before, after []byte
	saved         [][]byte

	full, notModified atomic.Int64
	// answered and hooked carry the two moments between which latency is measured.
	answered, hooked chan time.Time
}

func newSite() *site {
	var before, after bytes.Buffer
	before.WriteString(`<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Shop</title>` +
		`<style>.card>a{color:#06c}</style><script>var cart={items:[],open:1<2};</script></head><body><main>` + "\n")
	for i := range 298 {
		part := &before
		if i >= 200 {
			part = &after
		}
		fmt.Fprintf(part, `<div class="card" data-sku="sku-%[1]d"><h3><a href="/item/%[1]d?from=list&amp;n=%[1]d">Walking boot no. %[1]d</a></h3>`+
			`<p class="blurb">Waxed leather on a stitched sole, cut wide at the toe &amp; lined for cold mornings. `+
			`Resoled free for ten years, in any of our workshops, or by post from afar. <span class="stock">Ships in %[2]d days</span></p></div>`+"\n", i, i%9+2)
	}
	after.WriteString("</main></body></html>\n")

	s := &site{before: before.Bytes(), after: after.Bytes(), answered: make(chan time.Time, 1), hooked: make(chan time.Time, 1)}
	routes := http.NewServeMux()
	routes.HandleFunc("/{kind}/{n}", s.page)
	routes.HandleFunc("/article/{n}", s.article)
	routes.HandleFunc("/saved/{n}", s.savedPage)
	routes.HandleFunc("/busy", s.busy)
	routes.HandleFunc("/ready", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<p>Ready</p>")
		s.answered <- time.Now()
	})
	routes.HandleFunc("/hook", func(http.ResponseWriter, *http.Request) { s.hooked <- time.Now() })
	s.Server = httptest.NewServer(routes)
	return s
}

func price(n int) string { return fmt.Sprintf("$%d.50", 100+n) }

// page sends an ETag only under /etag/.
func (s *site) page(w http.ResponseWriter, r *http.Request) {
	n, _ := strconv.Atoi(r.PathValue("n"))
	if tag := fmt.Sprintf(`"%d"`, n); r.PathValue("kind") == "etag" {
		w.Header().Set("ETag", tag)
		if r.Header.Get("If-None-Match") == tag {
			s.notModified.Add(1)
			w.WriteHeader(http.StatusNotModified)
			return
		}
	}
	s.full.Add(1)
	product := []byte(`<div class="product"><span class="price">` + price(n) + "</span></div>\n")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(s.before)+len(product)+len(s.after)))
	for _, part := range [][]byte{s.before, product, s.after} {
		_, _ = w.Write(part) // a short page fails the client's own check
	}
}

func (s *site) address(kind string, n int) string { return fmt.Sprintf("%s/%s/%d", s.URL, kind, n) }

func (s *site) pageBytes() int { return len(s.before) + len(s.after) }

func (s *site) pageElements() int {
	page := append(bytes.Clone(s.before), s.after...)
	return bytes.Count(page, []byte("<")) - bytes.Count(page, []byte("</"))
}

package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// writes measures what one busy watch makes the agent write, among many quiet ones that each keep a text.
func (b *bench) writes() {
	const changes = 12
	var watches strings.Builder
	for n := range pageCount {
		fmt.Fprintf(&watches, "- {id: a%d, url: '%s', changes: true}\n", n, b.site.address("article", n))
	}
	fmt.Fprintf(&watches, "- {id: busy, url: '%s/busy', changes: true, repeat: true, every: 10s}\n", b.site.URL)
	a := b.apollo(watches.String())
	timed(a.command("tick"))
	pid, stop := a.serve()
	defer stop()

	// Both readings are taken as a message arrives, so that whole cycles lie between them.
	afterMessage := func(count int) (int64, time.Time) {
		await("the busy watch's news", func() bool {
			news, _ := os.ReadFile(filepath.Join(a.dir, "news"))
			return len(news) >= count
		})
		return procValue(pid, "io", "write_bytes"), time.Now()
	}
	before, start := afterMessage(1)
	var after int64
	var end time.Time
	for n := range changes {
		after, end = afterMessage(n + 2)
	}
	if after == before {
		log.Printf("Linux counts no writes to %s; set TMPDIR to a folder on a disk", b.scratch)
	}
	perHour := float64(after-before) / 1e9 / end.Sub(start).Hours()
	b.row("serve, 1,000 texts and a busy one: written", fmt.Sprintf("%.2f GB an hour (%d KB a change)", perHour, (after-before)/changes/1000),
		"under 1 GB", 0 < perHour && perHour < 1)
}

func (s *site) article(w http.ResponseWriter, r *http.Request) {
	n, _ := strconv.Atoi(r.PathValue("n"))
	fmt.Fprint(w, articleText(n))
}

// busy is an article with a count that rises at every request.
func (s *site) busy(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, articleText(pageCount), "<p>Visitors: ", s.full.Add(1))
}

// articleText is a page with 11 KB of made-up words, which deflate to about the size of a real page's text.
func articleText(n int) string {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	page := []byte("<!doctype html><title>Article</title>")
	for word := range 1700 {
		if word%25 == 0 {
			page = append(page, "<p>"...)
		}
		for range 2 + random.IntN(8) {
			page = append(page, "etaoinshrdlu"[random.IntN(12)])
		}
		page = append(page, ' ')
	}
	return string(page)
}

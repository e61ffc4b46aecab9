package question

import (
	"bytes"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"apollobar/internal/document"

	"golang.org/x/net/html"
)

// catalogue is a page of about 100 KB and 1,500 elements, with the price at its end.
func catalogue(extra string) document.Raw {
	var b strings.Builder
	b.WriteString(`<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Shop</title><style>p{margin:0}</style></head><body><main>`)
	for i := range 250 {
		fmt.Fprintf(&b, `<div class="card item-%[1]d" data-id="%[1]d">
  <h2><a href="/p/%[1]d?ref=list&amp;page=1">Item %[1]d</a></h2>
  <img src="/img/%[1]d.jpg" alt="Item %[1]d">
  <p class="blurb">Waxed leather &amp; a welted sole, made to be mended and worn for years on wet streets and rough paths, in
  every size from the smallest to the largest. <span class="price">$%[1]d.99</span> Free returns for thirty days.</p>
</div>`, i)
	}
	b.WriteString(`<div class="product"><span class="price now" id="price">$1,299.99</span></div></main>` + extra + `</body></html>`)
	return htmlPage(b.String())
}

func BenchmarkJudge(b *testing.B) {
	tidy := catalogue("")
	for _, c := range []struct {
		name string
		q    question
		doc  document.Raw
	}{
		{"id", contains("Sold out").in("#price"), tidy},
		{"class", changes.in(".now"), tidy},
		{"descendant", below(500).in("div.product span.price"), tidy},
		{"whole page", contains("Sold out"), tidy},
		{"misnested", contains("Sold out").in("#price"), catalogue("<b><i></b></i>")},
	} {
		b.Run(c.name, func(b *testing.B) {
			measure(b, func() {
				if v, err := c.q.Judge(b.Context(), c.doc, Baseline{}); err != nil || v.Met {
					b.Fatal(v, err)
				}
			})
		})
	}
	b.Run("html.Parse alone", func(b *testing.B) {
		measure(b, func() {
			if _, err := html.Parse(bytes.NewReader(tidy.Body)); err != nil {
				b.Fatal(err)
			}
		})
	})
}

// measure also reports CPU time, which counts the garbage collector's and not that of other programs.
func measure(b *testing.B, work func()) {
	cpu := func() float64 {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
	}
	b.ReportAllocs()
	start := cpu()
	for b.Loop() {
		work()
	}
	b.ReportMetric((cpu()-start)/float64(b.N), "cpu-ms/op")
}

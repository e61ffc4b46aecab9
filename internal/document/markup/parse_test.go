package markup

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"apollobar/internal/system/process/worker"
)

func TestSmallPageWithAVastTree(t *testing.T) {
	// The b is never closed, so each paragraph gets a copy of it and its attributes.
	var b strings.Builder
	b.WriteString("<p><b")
	for i := range 5000 {
		fmt.Fprintf(&b, " a%d", i)
	}
	_, err := Parse(t.Context(), b.String()+">"+strings.Repeat("<p>x", 10_000))
	if _, ok := errors.AsType[worker.LimitError](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestAPageIsNotChargedForOthersMemory(t *testing.T) {
	const source = "<p><b>one<p>two"
	r := newTagReader(t.Context(), trialJob{Source: source})
	r.trialAt = 0
	time.Sleep(10 * time.Millisecond)
	if got, err := io.ReadAll(r); string(got) != source || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestStringsOutliveTheirTree(t *testing.T) {
	first, _ := Parse(t.Context(), `<a href="/one">one</a>`)
	text, link := Text(first.Root), Attr(first.Root.FirstChild.LastChild.FirstChild, "href")
	first.Release()
	second, _ := Parse(t.Context(), `<p>two`)
	if got := Text(second.Root); text != "one" || link != "/one" || got != "two" {
		t.Errorf("got %q and %q, and then %q", text, link, got)
	}
}

func FuzzParseXML(f *testing.F) {
	f.Add(`<?xml version="1.0"?><a b="c"><x:d>&amp;<![CDATA[e]]></x:d><f></a>`)
	f.Fuzz(func(t *testing.T, source string) {
		if tree, err := ParseXML(t.Context(), source); err == nil {
			if text := Text(tree.Root); text != strings.TrimSpace(text) {
				t.Errorf("%q reads as %q", source, text)
			}
		}
	})
}

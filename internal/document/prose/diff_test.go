package prose

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func diffText(before, after string) string {
	var b strings.Builder
	for _, change := range Diff(before, after) {
		for _, line := range change.Removed {
			fmt.Fprintf(&b, "- %s\n", line)
		}
		for _, line := range change.Added {
			fmt.Fprintf(&b, "+ %s\n", line)
		}
	}
	return b.String()
}

func TestDiffShowsTheWordsThatChanged(t *testing.T) {
	var hay, page, edited strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&hay, "w%d ", i)
		fmt.Fprintf(&page, "line %d\n", i)
		if i%10 == 0 {
			edited.WriteString("new ")
		}
		fmt.Fprintf(&edited, "line %d\n", i)
	}
	long, lines, han := hay.String(), page.String(), strings.Repeat("営業時間", 200)
	for _, c := range []struct{ name, before, after, want string }{
		{"a line", "a\nb\nc", "a\nB\nc", "- b\n+ B\n"},
		{"only line breaks", "a b\nc\nx\nold", "a\nb c\nx\nnew", "- old\n+ new\n"},
		{"a paragraph gone", lines + "Pool closed\n" + lines, lines + lines, "- Pool closed\n"},
		{"the end of a long line", long + "closed", long + "open", "- …w1994 w1995 w1996 w1997 w1998 w1999 closed\n+ …w1994 w1995 w1996 w1997 w1998 w1999 open\n"},
		{"a line and a long one", "a\n" + long + "x", "b\nc\n" + long + "y", "w1999 y\n"},
		{"two places in a line", "old " + long + "9", "new " + long + "10", "+ new w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11…\n- …"},
		{"no spaces", han + "九時" + han, han + "十時" + han, "時間十時営業"},
		{"one long word", strings.Repeat("a", 900) + "X", strings.Repeat("a", 900) + "Y", "aY\n"},
	} {
		if got := diffText(c.before, c.after); !strings.Contains(got, c.want) || strings.Count(got, "\n") > 4 {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	if got := diffText(lines, edited.String()); strings.Count(got, "\n") != 400 {
		t.Errorf("200 edited lines are shown as %d", strings.Count(got, "\n"))
	}
}

func FuzzDiff(f *testing.F) {
	f.Add("é a", "è b", uint8(100))
	f.Fuzz(func(t *testing.T, before, after string, repeat uint8) {
		before, after = Clean(strings.Repeat(before, int(repeat))), Clean(strings.Repeat(after, int(repeat)))
		for line := range strings.Lines(diffText(before, after)) {
			if !utf8.ValidString(line) {
				t.Errorf("shows %q", line)
			}
		}
		if got := diffText(before, before); got != "" {
			t.Errorf("the same text shows %q", got)
		}
	})
}

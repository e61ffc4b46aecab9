package question

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"apollobar/internal/document"
)

func TestChanges(t *testing.T) {
	t.Run("selector that comes and goes", func(t *testing.T) {
		date := htmlPage(`<div id="d">May 4</div>`)
		follow(t, changes.in("#d"),
			step{date, notYet, "sets the baseline"},
			step{htmlPage(`<div>Loading</div>`), document.NoMatch, "selector matched nothing"},
			step{date, notYet, "has not changed"},
			step{htmlPage(`<div id="d">May 5</div>`), met, "- May 4\n+ May 5"},
			step{date, met, "- May 5\n+ May 4"})
	})
	t.Run("only what a reader sees", func(t *testing.T) {
		follow(t, changes.without("time"),
			step{htmlPage(`<script>r=1</script><p>Café not yet</p><time>9:00</time>`), notYet, ""},
			step{htmlPage("<script>r=2</script><div class=a>Cafe\u0301&nbsp;<span>not</span></div>\n<p>y&shy;et<time>9:05</time>"), notYet, ""},
			step{htmlPage(`<p>Café NOT yet`), met, ""})
	})
	t.Run("two parts of one page", func(t *testing.T) {
		before, after := htmlPage(`<i id="a">1</i><i id="b">2</i>`), htmlPage(`<i id="a">1</i><i id="b">3</i>`)
		follow(t, changes.in("#a"), step{before, notYet, ""}, step{before, notYet, ""}, step{after, notYet, ""})
		follow(t, changes.in("#b"), step{before, notYet, ""}, step{before, notYet, ""}, step{after, met, ""})
	})
	t.Run("output that is at first empty", func(t *testing.T) {
		follow(t, changes, step{output(""), notYet, ""}, step{output("\n"), notYet, ""}, step{output("a\n"), met, "+ a"}, step{output(""), met, "- a"})
	})
	t.Run("JSON", func(t *testing.T) {
		follow(t, changes,
			step{jsonPage(`{"a":1,"b":9007199254740992}`), notYet, ""},
			step{jsonPage(`{ "b": 9007199254740992, "a": 1 }`), notYet, ""},
			step{jsonPage(`{"a":1,"b":9007199254740993}`), met, "9007199254740993"})
	})
	t.Run("far into a long line", func(t *testing.T) {
		hay := strings.Repeat("hay ", 300)
		follow(t, changes, step{output(hay + "old " + hay), notYet, ""}, step{output(hay + "new " + hay), met, "hay new hay"})
	})
}

func numberedLines(count int, word string) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "%s %d of the long report\n", word, i*7919%100003)
	}
	return b.String()
}

func TestChangeInTextOfAnySize(t *testing.T) {
	for lines, says := range map[int]string{10: "- closed\n+ open", 1000: "- closed\n+ open", 6000: "- closed\n+ open"} {
		half := numberedLines(lines, "line")
		v := follow(t, changes, step{output(half + "closed\n" + half), notYet, ""}, step{output(half + "open\n" + half), met, says})
		if stored, _ := json.Marshal(v.Baseline); len(stored) > max(len(half), 2*maxPlainText) || strings.Count(v.Evidence, "\n") > 1 {
			t.Errorf("%d lines: a baseline of %d bytes, and the diff %q", lines, len(stored), v.Evidence)
		}
	}
	long := numberedLines(12_000, "line")
	follow(t, changes, step{output(long + "closed"), notYet, ""}, step{output(long), met, "- closed"})
	follow(t, changes, step{output(numberedLines(100, "old")), notYet, ""}, step{output(numberedLines(100, "new")), met, "+ new 0 of"})
}

func TestDamagedBaselineStillGivesAVerdict(t *testing.T) {
	for _, baseline := range []Baseline{{Digest: "x", Packed: "!"}, {Digest: "x", Sketch: "AAAA"}} {
		if _, got, said := ask(t, changes, output("a"), baseline); got != met || !strings.Contains(said, "+ a") {
			t.Errorf("%+v: got %s: %s", baseline, got, said)
		}
	}
}

// A baseline is read by every later release, so the same text must keep its digest and its keys.
func TestStoredBaselinesStayValid(t *testing.T) {
	for stored, e := range map[string]example{
		`{"digest":"zgS1pXuuDC9XY3rO0Go6QpXP","text":"May 4"}`: {q: changes.in("p"), doc: htmlPage(`<p>May <b>4</b>`)},
		`{"listed":true,"items":"r-Z3hEdyvKNDWFx8"}`:           {q: newItem, doc: feed(rss("a"))},
	} {
		var baseline Baseline
		if err := json.Unmarshal([]byte(stored), &baseline); err != nil {
			t.Fatal(err)
		}
		if v, _, _ := ask(t, e.q, e.doc, baseline); v.Baseline != baseline {
			now, _ := json.Marshal(v.Baseline)
			t.Errorf("%s has become %s", stored, now)
		}
	}
}

func TestBaselineWithoutItsTextStillTellsAChangeFromNone(t *testing.T) {
	text := numberedLines(100, "line")
	whole := follow(t, changes, step{output(text), notYet, ""}).Baseline
	for _, old := range []Baseline{{Digest: whole.Digest}, {Digest: whole.Digest, Sketch: "AAAA"}} {
		if v, got, _ := ask(t, changes, output(text), old); got != notYet || v.Baseline != whole {
			t.Errorf("%+v: the same text is %s, and leaves %+v", old, got, v.Baseline)
		}
		if _, got, said := ask(t, changes, output("new\n"+text), old); got != met || !strings.Contains(said, "was not kept") {
			t.Errorf("%+v: another text is %s: %s", old, got, said)
		}
	}
}

// The first release read such a page as Windows-1252.
func TestBaselineOfAMisreadPageIsNoChange(t *testing.T) {
	head := "<!--" + strings.Repeat(" ", 2000) + "--><meta charset=utf-8>"
	for _, q := range []question{changes, newItem.in("p")} {
		old := follow(t, q, step{served("text/html; charset=windows-1252", head+"<p>Épuisé"), notYet, "Ã"}).Baseline
		if v, got, said := ask(t, q, served("text/html", head+"<p>Épuisé"), old); got != notYet || v.Baseline == old {
			t.Errorf("the same page is %s: %s", got, said)
		}
		if _, got, said := ask(t, q, served("text/html", head+"<p>Réassorti"), old); got != met {
			t.Errorf("another page is %s: %s", got, said)
		}
	}
}

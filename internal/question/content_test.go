package question

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/document"
)

const poolPage = `<header><a href=/>Town</a><nav><a href=/a>Home</a> <a href=/b>Visit</a></nav></header>
<main><h1>Pool</h1><p>Updated last week<p>The pool is closed.<p><a href="/f/times-2026.pdf?v=1">Timetable</a></main>
<footer>© 2026 Town <a href=/c>Contact</a></footer>`

func pool(edits ...string) document.Raw {
	return htmlPage(strings.NewReplacer(edits...).Replace(poolPage))
}

func TestChangesReadsTheContent(t *testing.T) {
	for name, c := range map[string]struct{ old, now, want, says string }{
		"a menu":          {"</nav>", " <a href=/d>Jobs</a></nav>", notYet, "+ Home Visit Jobs"},
		"a year":          {"© 2026", "© 2027", notYet, "+ © 2027"},
		"a relative time": {"last week", "today", notYet, "+ Updated today"},
		"a link's query":  {"v=1", "v=2", notYet, ""},
		"only markup":     {"footer>", "div>", notYet, ""},
		"the text":        {"closed", "open", met, "- The pool is closed.\n+ The pool is open."},
		"a file's name":   {"times-2026", "times-2027", met, "- Timetable (times-2026.pdf)\n+ Timetable (times-2027.pdf)"},
		"an announcement": {"<nav>", "<div class=alert>Closed on Monday</div><nav>", met, "+ Closed on Monday"},
		"a menu's word":   {"</main>", "<p>Home Visit</main>", met, "+ Home Visit"},
	} {
		t.Run(name, func(t *testing.T) {
			v := follow(t, changes, step{pool(), notYet, ""}, step{pool(c.old, c.now), c.want, ""})
			if c.want == met && v.Evidence != c.says || c.want == notYet && !strings.Contains(v.PassedOver, c.says) {
				t.Errorf("told %q and passed over %q, want %q", v.Evidence, v.PassedOver, c.says)
			}
		})
	}
}

func TestNewsLeavesOutWhatWasPassedOver(t *testing.T) {
	v := follow(t, changes, step{pool(), notYet, ""}, step{pool("closed", "open", "last week", "today", "Visit", "Come"), met, ""})
	if v.Evidence != "- The pool is closed.\n+ The pool is open." || !strings.Contains(v.PassedOver, "Come") || !strings.Contains(v.PassedOver, "today") {
		t.Errorf("told %q and passed over %q", v.Evidence, v.PassedOver)
	}
}

func TestWhatIsPassedOverLeavesTheBaselineAlone(t *testing.T) {
	first := follow(t, changes, step{pool(), notYet, ""}).Baseline
	if v, _, _ := ask(t, changes, pool("Visit", "Come", "last week", "2 days ago"), first); v.Baseline != first {
		t.Errorf("%+v became %+v", first, v.Baseline)
	}
}

func TestSelectingTheBodyComparesAllOfIt(t *testing.T) {
	for _, edit := range [][]string{{"Visit", "Come"}, {"© 2026", "© 2027"}, {"last week", "today"}} {
		follow(t, changes.in("body"), step{pool(), notYet, ""}, step{pool(edit...), met, edit[1]})
	}
}

func TestIgnoredLinesMatchWithoutTheNamesOfFiles(t *testing.T) {
	follow(t, changes.with("ignore_lines", "^timetable$"), step{pool(), notYet, ""}, step{pool("times-2026", "times-2027"), notYet, ""})
}

func TestThePresentTimeIsNoChangeUntilItStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stamped := func() document.Raw { return pool("last week", time.Now().UTC().Format("2 Jan 2006, 15:04")) }
		first := follow(t, changes, step{stamped(), notYet, ""}).Baseline
		time.Sleep(26 * time.Hour)
		page := stamped()
		v, got, said := ask(t, changes, page, first)
		if _, stands := changes.Standing(v, first); got != notYet || stands {
			t.Errorf("got %s, which stands: %v: %s", got, stands, said)
		}
		time.Sleep(20 * time.Minute)
		if _, got, said := ask(t, changes, page, first); got != met {
			t.Errorf("a time that stays is %s: %s", got, said)
		}
	})
}

func TestACutMessageLeadsWithWords(t *testing.T) {
	counters := func(n int, last string) document.Raw {
		var b strings.Builder
		for name := range strings.FieldsSeq("views likes shares saves clicks visits votes stars") {
			fmt.Fprintln(&b, n, name)
		}
		return output(b.String() + last)
	}
	v := follow(t, changes, step{counters(9, "Closed"), notYet, ""}, step{counters(10, "Open"), met, ""})
	if !strings.HasPrefix(v.Evidence, "- Closed\n+ Open\n- 9 views\n+ 10 views") || !strings.Contains(v.Evidence, "6 more changed lines"+howToRead) {
		t.Errorf("the message is %q", v.Evidence)
	}
	if strings.Count(v.Whole, "\n") != 17 || !strings.Contains(v.Whole, "+ 10 stars") {
		t.Errorf("the whole is %q", v.Whole)
	}
}

func TestTheWholeDiffIsKeptOnlyIfTheMessageWasCut(t *testing.T) {
	long := strings.Repeat("word ", 100) + "end"
	for added, whole := range map[string]string{"short": "", long: "+ " + long} {
		if v := follow(t, changes, step{output("a"), notYet, ""}, step{output("a\n" + added), met, ""}); v.Whole != whole {
			t.Errorf("got %q, want %q", v.Whole, whole)
		}
	}
	v := follow(t, changes, step{output("a"), notYet, ""}, step{output(numberedLines(10_000, "line")), met, ""})
	if size := len([]rune(v.Whole)); size > maxWhole || size < maxWhole/2 || !strings.HasSuffix(v.Whole, "more changed lines") {
		t.Errorf("%d characters, which end %q", size, v.Whole[max(0, len(v.Whole)-50):])
	}
}

package markup

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// meter is a context that counts how often it is asked whether to stop, which is at every step, and says so past a limit.
type meter struct {
	context.Context
	stop         context.CancelFunc
	steps, limit int
}

func newMeter(t *testing.T, limit int) *meter {
	ctx, stop := context.WithCancel(t.Context())
	t.Cleanup(stop)
	return &meter{Context: ctx, stop: stop, limit: limit}
}

func (m *meter) Err() error {
	if m.steps++; m.steps > m.limit {
		m.stop()
	}
	return m.Context.Err()
}

func search(ctx context.Context, root *html.Node, expression string) ([]*html.Node, error) {
	if strings.Contains(expression, "//") {
		return XPath(ctx, root, expression)
	}
	matcher, err := CompileSelector(ctx, expression)
	if err != nil {
		return nil, err
	}
	return Select(ctx, root, matcher)
}

func TestStepsGrowWithThePage(t *testing.T) {
	for _, expression := range []string{
		`//dd`, `//dd/text()`, `//dd[@id]`, `//dt | //dd`, `//dd/b[1]`, `//b[2]`, `//dd/b[last()]`, `//dt/following-sibling::dd[1]`, `count(//dd)`,
		`//dd[preceding-sibling::dt[1][.="a"]]`, `//dd/..`, `//dd[position() > 1]`,
		`dl dd`, `h1 ~ dd`, `dl:haschild(h1) > dd`, `dd:not(h1 ~ *)`,
	} {
		var steps []int
		for _, siblings := range []int{2000, 4000, 8000} {
			m := newMeter(t, 200*siblings)
			if _, err := search(m, parsed(t, "<dl>"+strings.Repeat("<dt>a<dd id=d>b<b>c</b><b>d</b>", siblings/2)).Root, expression); err != nil {
				t.Errorf("%s on %d siblings: %v after %d steps", expression, siblings, err, m.steps)
				break
			}
			steps = append(steps, m.steps)
		}
		if len(steps) == 3 && 10*steps[2] > 42*steps[0] {
			t.Errorf("%s takes %v steps", expression, steps)
		}
	}
}

func TestACostlySearchStopsWhenItIsTold(t *testing.T) {
	const limit = 5000
	root := parsed(t, strings.Repeat("<div>"+strings.Repeat("<i>x</i>", 50), 200)).Root
	for _, expression := range []string{
		`p` + strings.Repeat(" div", 30),
		`p` + strings.Repeat(" ~ i", 30),
		strings.Repeat(`:has(`, 20) + `p` + strings.Repeat(`)`, 20),
		`:not(:not(:has(:has(:has(p div div div div div div div div)))))`,
		`//*[//*[//*[//*[//p]]]]`,
		`count(//*[count(//*[count(//*) > 0]) > 0])`,
	} {
		m := newMeter(t, limit)
		if _, err := search(m, root, expression); !errors.Is(err, context.Canceled) || m.steps > 3*limit {
			t.Errorf("%s: %v after %d steps", expression, err, m.steps)
		}
	}
}

func randomPage(t *testing.T, oneOf func(...string) string) *html.Node {
	var source strings.Builder
	for range 40 {
		source.WriteString(oneOf("<div>", "<div class=x>", "<p id=a>", "<b>", "<i title='a, b > c'>", "</div>", "</div>", "</b>", "</i>", "x", "it's", "2"))
	}
	return parsed(t, source.String()).Root
}

func TestSelectorsMatchWhatTheLibraryMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	oneOf := func(from ...string) string { return from[random.IntN(len(from))] }
	matched := 0
	for range 2000 {
		root, selector := randomPage(t, oneOf), ""
		for range 1 + random.IntN(3) {
			selector += oneOf(" ", " > ", ">", " + ", "~", " , ", " /* a */ ") + oneOf("div", "b", "*", "", `\64 iv`) +
				oneOf("", "", ".x", `[title="a, b > c"]`, ":not(.x, div b)", ":has(b > i):first-child", ":haschild(b)", ":nth-child(2n + 1)", `:contains(":not(b)")`, ":matches(it's)", ":NOT(b)")
		}
		selector = strings.TrimLeft(selector, " >+~,")
		plain, wantErr := cascadia.ParseGroup(selector)
		got, err := search(t.Context(), root, selector)
		if err != nil || wantErr != nil {
			if err == nil || wantErr == nil {
				t.Fatalf("%s: got %v, want %v", selector, err, wantErr)
			}
			continue
		}
		if want, _ := Select(t.Context(), root, plain); !slices.Equal(got, want) {
			t.Fatalf("%s matches %d, want %d", selector, len(got), len(want))
		}
		matched += min(len(got), 1)
	}
	if matched < 200 {
		t.Errorf("only %d selectors matched anything", matched)
	}
}

func TestPathsPickWhatTheLibraryPicks(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	oneOf := func(from ...string) string { return from[random.IntN(len(from))] }
	picked := 0
	for range 2000 {
		root, path := randomPage(t, oneOf), "//"+oneOf("div", "b", "*")+oneOf("", "[1]", "[2]", "[@class]")
		for range random.IntN(3) {
			path += oneOf("/", "/", "//", " | //") + oneOf("div", "b", "*", "text()", "node()", "following-sibling::*", "preceding-sibling::*", "ancestor::div") +
				oneOf("", "", "[1]", "[2]", "[last()]", "[b]", "[b|i]", `[.="x"]`, `[@title="a, b > c"]`, "[not(b)][1]", "[position() > 1]", "[count(b)]")
		}
		path += oneOf("", "", "", "/@class", "/..")
		got, err := XPath(t.Context(), root, path)
		// In brackets, the library has all of it.
		want, wantErr := XPath(t.Context(), root, "("+path+")")
		if err != nil || wantErr != nil || len(got) != len(want) || Text(got...) != Text(want...) {
			t.Fatalf("%s gives %d %q, %v; want %d %q, %v", path, len(got), Text(got...), err, len(want), Text(want...), wantErr)
		}
		picked += min(len(got), 1)
	}
	if picked < 200 {
		t.Errorf("only %d paths picked anything", picked)
	}
}

func TestContainerOf(t *testing.T) {
	for selector, want := range map[string]string{
		`#jobs li`: `#jobs`, `main #jobs>li`: `main #jobs`, `.job`: ``, `#a li, #b > li`: `#a, #b`, `#a li, .job`: `#a`, `h2 + p`: `h2`,
		`h2:contains("Jobs") ~ ul:not(h3 ~ *) > li:not(:contains("No jobs"))`: `h2:contains("Jobs") ~ ul:not(h3 ~ *)`,
	} {
		if got := ContainerOf(selector); got != want {
			t.Errorf("%s is in %q", selector, got)
		}
	}
}

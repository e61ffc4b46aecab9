package locate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

func inPart[T any](t *testing.T, page string, work func(context.Context, *document.Part) (T, error)) (T, error) {
	return document.Read(t.Context(), served(page), func(ctx context.Context, d *document.Document) (none T, err error) {
		p := &document.Part{Document: d}
		if d.Format == document.HTML {
			if err := p.AsMarkup(ctx); err != nil {
				return none, err
			}
		}
		return work(ctx, p)
	})
}

// textWithout returns what a check would read with the places left out.
func textWithout(t *testing.T, page string, places ...Place) string {
	t.Helper()
	text, err := inPart(t, page, func(ctx context.Context, p *document.Part) (string, error) {
		var patterns []string
		for _, place := range places {
			if place.Key == "ignore_lines" {
				patterns = append(patterns, place.Value)
				p.Ignored = func(line string) bool {
					return regexp.MustCompile("(?i)" + strings.Join(patterns, "|")).MatchString(prose.Seamless(line))
				}
			}
		}
		var selectors []string
		for _, place := range places {
			if place.Key == "ignore" {
				selectors = append(selectors, place.Value)
			}
		}
		if selectors != nil {
			nodes, _ := markup.Select(ctx, p.Root, cascadia.MustCompile(strings.Join(selectors, ", ")))
			for _, n := range nodes {
				n.Parent.RemoveChild(n)
			}
		}
		return p.Text()
	})
	if err != nil {
		t.Fatal(err)
	}
	return prose.Seamless(text)
}

func ignore(t *testing.T, page, seen string, lines ...string) ([]Place, error) {
	return inPart(t, page, func(ctx context.Context, p *document.Part) ([]Place, error) { return Ignore(ctx, p, seen, lines) })
}

// Each page has «before|after» where it changes. The lines are asked for on either, as a page may have moved on.
func TestOnlyThePlaceOfALineIsIgnored(t *testing.T) {
	const course = `<h1>Pottery</h1><h2>Enrolment</h2><p>«1 June 2026|8 June 2026»<h2>Fee</h2><p>«120|90»</p>`
	const kept = "Pottery|Enrolment|8 June 2026|Fee|90"
	var counters, counted string
	for i := range 8 {
		counters += fmt.Sprintf("<dt>Count %c<dd>«1%d|2%[2]d»", 'A'+i, i)
		counted += fmt.Sprintf("|1%d", i)
	}
	for name, c := range map[string]struct{ page, lines, left string }{
		"a date with a class":  {`<p class=today>«4 May 2026|5 July 2026»</p>` + course, "4 May 2026", kept},
		"a bare date":          {`<p>«4 May 2026|5 July 2026»</p>` + course, "4 May 2026", kept},
		"in another language":  {course + `<footer><p>«Montag, 4. Mai 2026|Freitag, 3. Juli 2026»</footer>`, "Montag, 4. Mai 2026", kept},
		"a bare number":        {course + `<p>«4711|4712»`, "4711", kept},
		"under its heading":    {`<h3>Visits</h3><p>«77|78»` + course, "77", "Visits|" + kept},
		"after a colon":        {course + `<p>Tip: «smile|sleep well»`, "Tip: smile", kept},
		"with its label":       {course + `<p>«12|1,300» people came on «Monday|Friday»`, "12 people came on Monday", kept},
		"a price":              {`<div id=rate>«120|121» EUR</div><p>«30|25» EUR`, "120 EUR", "25 EUR"},
		"a shared label":       {`<div id=a>Views: «1|2»</div><div id=b>Views: «7|8»</div>`, "Views: 1", "Views: 8"},
		"words that move":      {`<div class=quote>«Be kind|Sleep well»</div>` + course, "Be kind", kept},
		"news takes its place": {`<h1>Pool</h1>«|<p>Shut today»<p>«4 May|5 May»<p>Call us`, "4 May", "Pool|Shut today|5 May|Call us"},
		"eight counters":       {course + `<dl>` + counters + `</dl>`, counted[1:], kept + "|Count A|Count B|Count C|Count D|Count E|Count F|Count G|Count H"},
		"plain text":           {"Built in «12|9» seconds\n«3|4»", "Built in 12 seconds", "4"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := versions(c.page)
			lines, pages := strings.Split(c.lines, "|"), []string{before, after}
			if strings.Contains(c.page, "«|") {
				pages = pages[:1]
			}
			for _, page := range pages {
				places, err := ignore(t, page, textWithout(t, before), lines...)
				if err != nil {
					t.Fatal(err)
				}
				if left := strings.ReplaceAll(textWithout(t, after, places...), "\n", "|"); left != c.left {
					t.Errorf("%v leaves %s", places, left)
				}
				for _, place := range places {
					left := linesOf(textWithout(t, page, place))
					if gone := slices.DeleteFunc(linesOf(textWithout(t, page)), func(line string) bool { return slices.Contains(left, line) }); !slices.Equal(gone, place.Hides) {
						t.Errorf("%v hides %q", place, gone)
					}
				}
			}
		})
	}
}

func TestALineWithNoPlaceOfItsOwnIsRefused(t *testing.T) {
	for page, line := range map[string]string{
		"12\n13":                         "12",
		"4 May 2026\nOpen":               "4 May 2026",
		"Open\n3 days ago":               "3 days ago",
		"<html><p>1<p>2<p>3":             "2",
		"<html><p id=a>12<p id=b>12":     "12",
		"<html><p>Hello. It is 9:30 now": "It is 9:30 now",
		"<html><p>Fee<p>120":             "4711",
	} {
		if places, err := ignore(t, page, "", line); err == nil {
			t.Errorf("%q in %q gave %v", line, page, places)
		}
	}
}

func TestALabelThatOtherLinesShareShowsThemAll(t *testing.T) {
	places, err := ignore(t, "Load: 1\nUp\nLoad: 2", "", "Load: 1")
	if err != nil || len(places) != 1 || !slices.Equal(places[0].Hides, []string{"Load: 1", "Load: 2"}) {
		t.Errorf("got %v, %v", places, err)
	}
}

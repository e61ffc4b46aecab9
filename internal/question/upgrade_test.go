package question

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"apollobar/internal/document"
)

// testdata/first-release.json has pages, and the baselines that the first release's
// apollo-watch stored for them. Each page says "closed" once, where it is watched.
func TestBaselinesOfTheFirstRelease(t *testing.T) {
	var stored []struct {
		Name, Type, Body, Select, Says, Kind string
		// Filler is how many numberedLines follow the body.
		Filler   int
		Baseline Baseline
	}
	content, err := os.ReadFile("testdata/first-release.json")
	if err == nil {
		err = json.Unmarshal(content, &stored)
	}
	if err != nil || len(stored) == 0 {
		t.Fatal(err)
	}
	for _, s := range stored {
		t.Run(s.Name, func(t *testing.T) {
			q, body := asking(s.Kind, "").in(s.Select), s.Body+numberedLines(s.Filler, "line")
			same, changed := served(s.Type, body), served(s.Type, strings.Replace(body, "closed", "open", 1))
			upgraded, got, said := ask(t, q, same, s.Baseline)
			if got != notYet || strings.Contains(said, "first check") {
				t.Errorf("the same page is %s: %s", got, said)
			}
			if v, got, said := ask(t, q, changed, s.Baseline); got != met || !strings.Contains(v.Evidence, s.Says) {
				t.Errorf("a change made during the upgrade is %s: %s", got, said)
			}
			if v, got, said := ask(t, q, changed, upgraded.Baseline); got != met || !strings.Contains(v.Evidence, "open") || strings.Count(v.Evidence, "\n") > 1 {
				t.Errorf("a later change is %s: %s", got, said)
			}
			if attribute := served(s.Type, strings.Replace(body, "1.04", "1.05", 1)); s.Kind == "changes" && strings.Contains(body, "1.04") {
				if v, got, said := ask(t, q, attribute, upgraded.Baseline); got != met || v.Evidence != "- 1.04\n+ 1.05" {
					t.Errorf("a later change of an attribute is %s: %s", got, said)
				}
			}
		})
	}
}

func TestNewItemWithAnAccentOnAPageThatWasOnceMisread(t *testing.T) {
	head := "<!--" + strings.Repeat(" ", 2000) + "--><meta charset=utf-8><p>Lampe"
	follow(t, asking("new_item", "réassort").in("p"),
		step{served("text/html", head), notYet, ""}, step{served("text/html", head+"<p>Réassort"), met, "Réassort"})
}

// testdata/whole-pages.json has pages, and the baselines that the last release to compare all of a page stored for them.
func TestBaselinesOfWholePages(t *testing.T) {
	var stored []struct {
		Name, Type, Body string
		// Latin says that the body was sent in Latin-1.
		Latin    bool
		Baseline Baseline
	}
	content, err := os.ReadFile("testdata/whole-pages.json")
	if err == nil {
		err = json.Unmarshal(content, &stored)
	}
	if err != nil || len(stored) == 0 {
		t.Fatal(err)
	}
	frame := []string{"Visit</a>", "Visit</a> <a href=/c>Jobs</a>", "2026", "2027", "last week", "today"}
	for _, s := range stored {
		t.Run(s.Name, func(t *testing.T) {
			page := func(edits ...string) document.Raw {
				if s.Latin {
					edits = append(edits, "é", "\xe9", "©", "\xa9")
				}
				return served(s.Type, strings.NewReplacer(edits...).Replace(s.Body))
			}
			for _, edits := range [][]string{nil, frame} {
				v, got, said := ask(t, changes, page(edits...), s.Baseline)
				if got != notYet || strings.Contains(said, "first check") {
					t.Errorf("with %q it is %s: %s", edits, got, said)
				}
				if v, _, said := ask(t, changes, page("times.pdf", "new.pdf"), v.Baseline); !strings.Contains(v.Evidence, "new.pdf") {
					t.Errorf("a later change: %s", said)
				}
				for change, says := range map[string]string{"<p>open": "+ open", "": "- closed", "<p>closed<p>Bye": "+ Bye"} {
					if v, _, said := ask(t, changes, page(append([]string{"<p>closed", change}, edits...)...), s.Baseline); !strings.Contains(v.Evidence, says) {
						t.Errorf("%q during the upgrade, with %q: %s", change, edits, said)
					}
				}
			}
		})
	}
}

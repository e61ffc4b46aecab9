package question

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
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

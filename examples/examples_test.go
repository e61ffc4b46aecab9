// Package examples_test runs each example as it is written, against a local stand-in for its site.
package examples_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"apollobar/internal/check"
	"apollobar/internal/fake/modeltest"
	"apollobar/internal/files/watch"
	"apollobar/internal/model"
	"apollobar/internal/question"
	folder "apollobar/internal/system/home"
)

func product(price string) string {
	return `<title>Headphones</title><script type="application/ld+json">
		{"@type": "Product", "name": "Headphones", "offers": {"@type": "Offer", "price": "` + price + `", "priceCurrency": "USD"}}
		</script><h1>Headphones</h1><p>Carrying case, $19.99</p>`
}

func sizes(state string) string {
	return `<ul><li data-size="41">41 <b>Sold out</b><li data-size="42">42 <b>` + state + `</b><li data-size="43">43 <b>In stock</b></ul>`
}

func flats(rent string) string {
	return `<div class=results><div class=listing><a href=/1>Canal Street</a> 2 rooms, 48 m², ` + rent + `</div></div>`
}

func releases(versions ...string) string {
	var entries strings.Builder
	for _, v := range versions {
		fmt.Fprintf(&entries, `<entry><id>%s</id><title>%[1]s</title><link href="https://example.com/project/%[1]s"/></entry>`, v)
	}
	return `<feed xmlns="http://www.w3.org/2005/Atom"><title>Releases</title>` + entries.String() + "</feed>"
}

// stories say what each example's source holds before and after its news. Empty is a
// page or a file that is not there.
var stories = map[string]struct{ contentType, before, after, evidence string }{
	"event-date.yaml":    {"text/html", "<p>Watch the Ultra 3 event. No date has been announced for the Ultra 4 yet.</p>", "<p>Meet <b>Ultra&nbsp;4</b> on September 9.</p>", "on September 9"},
	"price.yaml":         {"text/html", product("349.00"), product("289.00"), "289"},
	"size-in-stock.yaml": {"text/html", sizes("Sold out"), sizes("Two left"), "Two left"},
	"release.yaml":       {"application/atom+xml", releases("v1.1", "v1.0"), releases("v1.2", "v1.1", "v1.0"), "v1.2"},
	"page-live.yaml":     {"text/html", "", "<h1>Results</h1>", "/results now answers 200 OK"},
	"appointment.yaml":   {"application/json", `{"slots": []}`, `{"slots": ["2099-02-16 09:30", "2099-03-02 14:00"]}`, "Mon 16 February 2099"},
	"vacancy.yaml":       {"text/html", "<h1>Jobs</h1><ul id=vacancies></ul>", "<h1>Jobs</h1><ul id=vacancies><li>Welder</ul>", "Welder"},
	"flat.yaml":          {"text/html", flats("€1,450"), flats("€950"), "€950"},
	"long-job.yaml":      {"", "", "2\n", "The build exited 2"},
}

func load(t *testing.T, file string) watch.Watch {
	t.Helper()
	entries, err := watch.Load(file, time.UTC)
	if err != nil || len(entries) != 1 {
		t.Fatalf("got %d entries, %v", len(entries), err)
	}
	if problem := entries[0].Problem; problem != nil {
		t.Fatal(problem)
	}
	return entries[0].Watch
}

func TestExamples(t *testing.T) {
	files, _ := filepath.Glob("*.yaml")
	if len(files) != len(stories) {
		t.Errorf("%d stories for %v", len(stories), files)
	}
	for file, story := range stories {
		t.Run(file, func(t *testing.T) {
			var happened atomic.Bool
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body := story.before
				if happened.Load() {
					body = story.after
				}
				if body == "" {
					http.NotFound(w, r)
					return
				}
				w.Header().Set("Content-Type", story.contentType)
				_, _ = io.WriteString(w, body)
			}))
			defer server.Close()
			home := t.TempDir()
			t.Setenv("HOME", home)

			w := load(t, file)
			if path, ok := strings.CutPrefix(w.URL(), "https://example.com/"); ok {
				w.Set("url", server.URL+"/"+path)
			} else if w.URL() != "" {
				t.Fatalf("%s is not an example address", w.URL())
			}
			if advice := w.Advice(); len(advice) > 0 {
				t.Errorf("add would warn: %q", advice)
			}
			settings := model.Defaults()
			settings.URL, settings.Name = modeltest.Start(t, modeltest.Finds("Ultra 4 on September 9")).URL, "scripted"
			job := check.Job{Ctx: t.Context(), Watch: w, Options: question.Options{Model: func() (*model.Model, error) { return model.New(settings, folder.Dir(home)), nil }}}
			var last question.Result
			checkAgain := func(want bool) {
				t.Helper()
				results := make(chan question.Result)
				job.Memory, job.Done = last.Memory, func(r question.Result) { results <- r }
				check.New("test").Begin([]check.Job{job})
				if last = <-results; last.Failure != nil || last.Met != want {
					t.Fatalf("got %+v, failure %+v; want met to be %v", last, last.Failure, want)
				}
			}
			checkAgain(false)
			checkAgain(false)
			happened.Store(true)
			if err := os.WriteFile(filepath.Join(home, "build.exit"), []byte(story.after), 0o600); err != nil {
				t.Fatal(err)
			}
			checkAgain(true)
			if !strings.Contains(last.Evidence, story.evidence) {
				t.Errorf("the message is %q, without %q", last.Evidence, story.evidence)
			}
		})
	}
}

func TestAppointmentsKeepOfficeHours(t *testing.T) {
	w := load(t, "appointment.yaml")
	fridayLast := time.Date(2027, time.January, 8, 16, 50, 0, 0, time.UTC)
	mondayFirst := time.Date(2027, time.January, 11, 9, 0, 0, 0, time.UTC)
	if next := w.Next(fridayLast); !next.Equal(mondayFirst) || !w.Repeat {
		t.Errorf("next check at %v, repeat %v", next, w.Repeat)
	}
}

func TestTheManualLinksEachExample(t *testing.T) {
	manual, err := os.ReadFile("../docs/watches.md")
	if err != nil {
		t.Fatal(err)
	}
	for file := range stories {
		if !strings.Contains(string(manual), "(../examples/"+file+")") {
			t.Errorf("docs/watches.md does not link to %s", file)
		}
	}
}

package question_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"apollobar/internal/check"
	"apollobar/internal/fake/modeltest"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/model"
	"apollobar/internal/question"
	"apollobar/internal/system/home"
)

func set(d *watch.Draft, key *setting.Key) { d.Set(key.Name, cmp.Or(key.Example, "true")) }

// exampleOf is the simplest valid watch that has the kind, made of the registry's own examples.
func exampleOf(t *testing.T, kind *question.Kind) (watch.Draft, watch.Watch) {
	t.Helper()
	const page = "https://example.com/page"
	bases := []watch.Draft{{}, watch.NewDraft("url", page)}
	for _, c := range question.Conditions() {
		d := watch.NewDraft("url", page)
		set(&d, &c.Key)
		bases = append(bases, d)
	}
	var last error
	for _, d := range bases {
		d.Set("id", "a")
		set(&d, &kind.Key)
		w, err := d.Watch(time.UTC)
		if last = err; err == nil {
			return d, w
		}
	}
	t.Fatalf("its example is in no valid watch: %v", last)
	return watch.Draft{}, watch.Watch{}
}

func eachKind(t *testing.T, test func(*testing.T, *question.Kind)) {
	for _, kind := range question.Kinds() {
		t.Run(kind.Name, func(t *testing.T) { test(t, kind) })
	}
}

func TestEveryKindParsesAndWritesBack(t *testing.T) {
	eachKind(t, func(t *testing.T, kind *question.Kind) {
		for _, key := range kind.Keys() { // one at a time, since some options rule others out
			d, _ := exampleOf(t, kind)
			set(&d, key)
			path := filepath.Join(t.TempDir(), "watches.yaml")
			if err := watch.Edit(path, watch.Change{Add: []watch.Draft{d}}); err != nil {
				t.Fatal(err)
			}
			want, _ := d.Watch(time.Local)
			entries, err := watch.Load(path, time.Local)
			if err != nil || len(entries) != 1 || entries[0].Draft.YAML() != d.YAML() || entries[0].Fingerprint() != want.Fingerprint() {
				t.Fatalf("%s was read as %+v, %v", d.YAML(), entries, err)
			}
			if entries[0].Get(key.Name) == "" && !slices.Contains(entries[0].Conditions(), key.Name) {
				t.Errorf("%s was dropped", key.Name)
			}
		}
	})
}

func TestEveryKindDescribesItself(t *testing.T) {
	described := map[string]string{}
	eachKind(t, func(t *testing.T, kind *question.Kind) {
		_, w := exampleOf(t, kind)
		words := w.Describe()
		if !strings.Contains(words, " ") || strings.Contains(words, "\n") || kind.Help == "" {
			t.Errorf("it is described as %q, with the help %q", words, kind.Help)
		}
		if question.FindCondition(kind.Name) != nil {
			if other := described[words]; other != "" {
				t.Errorf("it is %q, as %s is", words, other)
			}
			described[words] = kind.Name
		}
	})
}

// A release that changed one of these would arm every such watch again.
var pinned = map[string]string{
	"pid: 28175":               "5c4b87f0153e5fcb",
	"port: 'localhost:5432'":   "658af1bea6a1dcc1",
	"run: x, newer_than: 3.10": "9e11b28062ac358b",
	"run: x, when: .done":      "bbcb37759f6d7cb2",
	"url: http://h, changes: true, xpath: //a, ignore_lines: b": "481752588fa3857d",
	"url: http://h, drops: 10%, variant: M":                     "1e358c822afd7466",
	"url: http://h, drops: true":                                "2a8bc27f0c7e2687",
	"url: http://h, ask: Open yet":                              "23f78a224fe7351c",

	// These are as the first release computed them.
	"run: x, dir: /tmp":  "5fab8ae5271af41f",
	"run: x, above: 2.5": "5fcb214696c81cd0",
	"url: http://h, contains: Yes, render: true, headers: {A: b}": "7c209e39d0f49081",
	"url: http://h, lacks: b, select: p, ignore: i":               "25fcfa2f6b0a5ac6",
	"url: http://h, matches: a+, jq: .a":                          "a72f385e5e84de02",
	"url: http://h, below: '1.299,50', decimal: ','":              "dc82b6a173d4b9a8",
	"url: http://h, in_stock: on":                                 "62411aad75bf3ce8",
	"url: http://h, changes: true":                                "30896aad37d0abeb",
	"url: http://h, new_item: yes":                                "0b2883d421dbd7da",
	"url: http://h, new_item: 'On'":                               "0b2883d421dbd7da",
	"url: http://h, new_item: v2":                                 "60a787a7eb176442",
	"url: ' http://h ', exists: true, changes: false":             "0376b9a586d5e762",
}

func TestEveryKindKeepsItsFingerprint(t *testing.T) {
	for keys, want := range pinned {
		path := filepath.Join(t.TempDir(), "watches.yaml")
		if err := os.WriteFile(path, []byte("- {id: a, "+keys+"}"), 0o600); err != nil {
			t.Fatal(err)
		}
		if entries, err := watch.Load(path, time.UTC); err != nil || entries[0].Problem != nil || entries[0].Fingerprint() != want {
			t.Errorf("%s: got %s (%v), want %s", keys, entries[0].Fingerprint(), entries[0].Problem, want)
		}
	}
	eachKind(t, func(t *testing.T, kind *question.Kind) {
		d, w := exampleOf(t, kind)
		d.Set(kind.Name, "")
		if without, _ := new(question.Parser).Parse(d.Values); w.Fingerprint() == without.Fingerprint() {
			t.Error("it is not in the fingerprint")
		}
	})
}

func TestEveryKeyIsInTheDocs(t *testing.T) {
	docs, err := os.ReadFile("../../docs/files.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range watch.Keys() {
		if name := "`" + key.Name; key.Name != "ends_with" && !strings.Contains(string(docs), name+"`") && !strings.Contains(string(docs), name+":") {
			t.Errorf("docs/files.md lacks %s", key.Name)
		}
	}
}

func checkOnce(t *testing.T, w watch.Watch, memory question.Memory) question.Result {
	return runJob(t, check.Job{Watch: w, Memory: memory})
}

func runJob(t *testing.T, job check.Job) question.Result {
	done := make(chan question.Result, 1)
	job.Ctx, job.Done = t.Context(), func(r question.Result) { done <- r }
	check.New("test").Begin([]check.Job{job})
	return <-done
}

func TestNoKindResolvesOnAnErrorPageOrNothing(t *testing.T) {
	type answer struct {
		status     int
		kind, body string
	}
	// Between them, these give each kind a baseline.
	sound := map[string]answer{
		"/product": {200, "text/html", `<h1>Lamp</h1><p id=price>$400</p><p>Sold out</p><script type="application/ld+json">` +
			`{"@type":"Product","name":"Lamp","offers":{"price":"400","priceCurrency":"USD","availability":"OutOfStock"}}</script>`},
		"/feed": {200, "application/rss+xml", `<rss><channel><item><title>v1</title></item></channel></rss>`},
	}
	broken := map[string]answer{
		"/500":         {500, "text/html", "<p>Tickets on sale May 4 for 5. Done"},
		"/404":         {404, "text/html", "<p>Tickets on sale May 4 for 5. Done"},
		"/not-found":   {200, "text/html", "<title>404 Not Found</title><h1>Not Found</h1><p id=price>404</p><p>Done"},
		"/maintenance": {200, "text/html", "<h1>Down for maintenance</h1><p>Back on May 4. Done"},
		"/challenge":   {200, "text/html", "<title>Just a moment...</title><p>Checking your browser. Done"},
		"/empty":       {200, "text/html", ""},
		"/blank":       {200, "application/json", " \n"},
	}
	var now answer
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", now.kind)
		w.WriteHeader(now.status)
		_, _ = io.WriteString(w, now.body)
	}))
	defer site.Close()

	eachKind(t, func(t *testing.T, kind *question.Kind) {
		_, w := exampleOf(t, kind)
		if w.Source().Name != "url" {
			return // it has no page
		}
		w.Set("url", site.URL)
		memories := []question.Memory{{}}
		for _, now = range sound {
			memories = append(memories, checkOnce(t, w, question.Memory{}).Memory)
		}
		for name, a := range broken {
			if !w.Reads() && strings.TrimSpace(a.body) == "" {
				continue // an empty page does exist
			}
			now = a
			for _, memory := range memories {
				r := checkOnce(t, w, memory)
				if r.Met || r.Failure != nil && (r.Failure.Cure == "" || r.Failure.Class == "panic" || r.Failure.Class == "internal error") {
					t.Errorf("%s: got %+v, %+v", name, r, r.Failure)
				}
			}
		}
	})
}

// Each condition has a text that does not meet its example, and one that does.
var turns = map[string][2]string{
	"contains": {"Soon", "Tickets on sale"}, "lacks": {"Sold out", "Open"}, "matches": {"Soon", "May 4"}, "ends_with": {"Soon", "Done"},
	"below": {"$400", "$250"}, "above": {"$250", "$400"}, "drops": {"$400", "$250"}, "in_stock": {"Sold out", "In stock"},
	"changes": {"Soon", "Open"}, "new_item": {"v1", "v2"}, "newer_than": {"3.9", "3.10"}, "earlier_than": {"4 March 2099", "4 February 2099"}, "exists": {"", "Open"},
	"when": {`{"state":"open"}`, `{"state":"closed"}`}, "ask": {"No date has been set yet.", "The event is on 15 September."},
}

func TestEveryConditionResolvesButNotOnTheSameWordsInTheWrongPage(t *testing.T) {
	var status int
	var page string
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, page)
	}))
	defer site.Close()
	for _, c := range question.Conditions() {
		t.Run(c.Name, func(t *testing.T) {
			texts, ok := turns[c.Name]
			if !ok {
				t.Fatal("give it a row in turns")
			}
			settings, dir := model.Defaults(), home.Dir(t.TempDir())
			settings.URL, settings.Name = modeltest.Start(t, modeltest.Finds(texts[1])).URL, "scripted"
			_, w := exampleOf(t, &c.Kind)
			if w.Set("url", site.URL); c.Reads() {
				w.Set("select", "#part")
			}
			look := func(code int, heading, text string, memory question.Memory) question.Result {
				status, page = code, fmt.Sprintf("<title>%s</title><h1>%[1]s</h1><p id=part>%s</p>", heading, text)
				return runJob(t, check.Job{Watch: w, Memory: memory, Options: question.Options{Model: func() (*model.Model, error) { return model.New(settings, dir), nil }}})
			}
			before := look(map[bool]int{true: 200, false: 404}[c.Reads()], "Lamp", texts[0], question.Memory{})
			if after := look(200, "Lamp", texts[1], before.Memory); before.Failure != nil || before.Met || !after.Met {
				t.Fatalf("got %+v, and then %+v", before, after)
			}
			for heading, code := range map[string]int{"Lamp": 404, "404 Not Found": 200, "Down for maintenance": 200, "Just a moment...": 200} {
				if r := look(code, heading, texts[1], before.Memory); r.Met || r.NewBaseline {
					t.Errorf("%s, with status %d: got %+v", heading, code, r)
				}
			}
		})
	}
}

func TestAnIncompleteQuestionIsAnError(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Open") }))
	defer site.Close()
	for _, q := range []question.Question{{}, {Values: setting.ValuesOf("url", site.URL)}} {
		if r := checkOnce(t, watch.Watch{Question: q, Timeout: time.Minute}, question.Memory{}); r.Failure == nil {
			t.Errorf("%+v: got %+v", q, r)
		}
	}
}

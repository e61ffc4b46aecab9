package watch

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"apollobar/internal/problem"

	"gopkg.in/yaml.v3"
)

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var added = NewDraft("id", "new", "run", "y")

func TestAppendFollowsTheFilesManner(t *testing.T) {
	const entry = "- id: new\n  run: y\n"
	for before, want := range map[string]string{
		"":                                    entry,
		"# mine":                              "# mine\n- id: new\n  run: y",
		string(Starter()):                     string(Starter()) + entry,
		first + "# end\n":                     first + "# end\n" + entry,
		"---\n":                               "---\n" + entry,
		first + "...\n":                       first + entry + "...\n",
		"watches:\n":                          "watches:\n  - id: new\n    run: y\n",
		"watches: [] # none\n":                "watches: # none\n  - id: new\n    run: y\n",
		"# mine\n[]\n":                        "# mine\n\n" + entry,
		"watches:\n  -   {id: a, run: x}\n":   "watches:\n  -   {id: a, run: x}\n  -   id: new\n      run: y\n",
		"- id: a\n  run: \"open\n":            "- id: a\n  run: \"open\n" + entry,
		`[{"id": "a", "run": "x"}]`:           `[{"id": "a", "run": "x"}, {"id": "new", "run": "y"}]`,
		"[\n  {id: a, run: x} # one\n]\n":     "[\n  {id: a, run: x},\n  {\"id\": \"new\", \"run\": \"y\"} # one\n]\n",
		`{"watches": []}`:                     `{"watches": [{"id": "new", "run": "y"}]}`,
		"- id: a\n  title: caf\xe9\n  run: x": "- id: a\n  title: caf\xe9\n  run: x\n- id: new\n  run: y",
	} {
		path := write(t, before)
		must(t, appendTo(path, added))
		if got := contents(t, path); got != want {
			t.Errorf("%q: got %q, want %q", before, got, want)
		}
	}
}

func TestEditsKeepTheWayTheFileWasSaved(t *testing.T) {
	for name, save := range savings {
		path := write(t, save(everyKey))
		check := func(edit, want string) {
			if got := contents(t, path); got != save(want) {
				t.Errorf("%s after %s: got %q, want %q", name, edit, got, save(want))
			}
		}
		must(t, appendTo(path, added))
		check("Append", everyKey+added.YAML())
		longer := NewDraft("id", "new", "run", "z", "every", "5m")
		must(t, updateIn(path, "new", longer))
		check("Update", everyKey+longer.YAML())
		must(t, removeFrom(path, "new"))
		check("Remove", everyKey)
	}
}

func TestAppendCreatesAPrivateFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "home", "watches.yaml")
	must(t, appendTo(path, added))
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode() != 0o600 || contents(t, path) != added.YAML() {
		t.Errorf("got mode %v and %q", info.Mode(), contents(t, path))
	}
}

func TestEditsRefuseBadWatches(t *testing.T) {
	const text = first + "- id: broken\n" + last
	path := write(t, text)
	for _, c := range []struct {
		d   Draft
		key string
	}{
		{NewDraft("id", "a", "run", "y"), "id"},
		{NewDraft("id", "broken", "run", "y"), "id"},
		{NewDraft("id", "-x", "run", "y"), "id"},
		{NewDraft("id", strings.Repeat("x", 65), "run", "y"), "id"},
		{NewDraft("id", "b", "run", "caf\xe9"), "run"},
		{NewDraft("id", "b", "run", "y", "every", "soon"), "every"},
		{NewDraft("id", "b", "url", "http://h", "exists", "true", "headers", "A: b\r\nC: d"), "headers"},
		{NewDraft("id", "b", "url", "http://h", "exists", "true", "headers", "A: b", "headers", "a: c"), "headers"},
	} {
		for _, err := range []error{appendTo(path, c.d), updateIn(path, "z", c.d)} {
			if p, ok := errors.AsType[*problem.Problem](err); !ok || p.Key != c.key || p.Line != 0 {
				t.Errorf("%+v: got %v, want a problem with %s", c.d, err, c.key)
			}
		}
	}
	for _, err := range []error{removeFrom(path, "none"), updateIn(path, "none", added), removeFrom(path+".missing", "a")} {
		if !errors.Is(err, errNoEntry) {
			t.Errorf("got %v, want errNoEntry", err)
		}
	}
	if got := contents(t, path); got != text {
		t.Errorf("the file became %q", got)
	}
}

func TestAppendStopsAtTheLimit(t *testing.T) {
	if err := appendTo(write(t, strings.Repeat("-\n", 20_000)), added); err == nil || !strings.Contains(err.Error(), "20,000") {
		t.Errorf("got %v", err)
	}
}

var awkward = []string{
	"no", "1.10", "~", "null", "+15555550123", "Issue #42", "a # b", "#p", "! grep x", "*x", "&x", "[a]", "{a}", "a: b", "a:", "- a", "-", "? a",
	" padded ", "it's \"so\"", `\d+\.`, "a\nb\n", "a\r\n- id: b", "\ta", "“curly”", "🎉", "a\u2028b\u0085\x7f\x1b", "|", "> 5", "%", "@", "`a`", "---", "a, b",
}

func TestAnyValueRoundTrips(t *testing.T) {
	for _, text := range awkward {
		d := NewDraft("id", "new", "title", text, "run", text, "dir", text, "contains", text, "notify", "my phone", "notify", "x")
		for _, before := range []string{"", `[{"id": "a", "run": "x"}]`} {
			path := write(t, before)
			must(t, appendTo(path, d))
			entries, err := Load(path, time.UTC)
			must(t, err)
			if got := entries[len(entries)-1].Draft; !reflect.DeepEqual(got, d) {
				t.Errorf("got %+v, want %+v", got, d)
			}
			var others []map[string]yaml.Node
			must(t, yaml.Unmarshal([]byte(contents(t, path)), &others))
			if got := others[len(others)-1]["run"].Value; got != text {
				t.Errorf("yaml.v3 reads %q as %q", text, got)
			}
			if before != "" && !json.Valid([]byte(contents(t, path))) {
				t.Errorf("no longer JSON: %s", contents(t, path))
			}
		}
	}
}

func TestRemove(t *testing.T) {
	for _, c := range []struct{ before, id, want string }{
		{"# about a\n- id: a # mine\n  # inside\n  run: x\n\n# about z\n" + last, "a", "# about a\n\n# about z\n" + last},
		{"watches:\n  - id: a\n    run: |\n      x\n      # code\n  # note\n", "a", "watches:\n  # note\n"},
		{first + "- id: b\n  run: \"open\n" + last, "b", first + last},
		{first + "stray\n" + last, "line-3", first + last},
		{first + "- id: a\n  run: y\n", "line-3", first},
		{"[{id: a}, {id: b}, {id: c}]", "a", "[{id: b}, {id: c}]"},
		{"[{id: a}, {id: b}, {id: c}]", "b", "[{id: a}, {id: c}]"},
		{"[{id: a}, # a\n {id: b}]", "b", "[{id: a} # a\n ]"},
		{"[{id: a}]", "a", "[]"},
	} {
		path := write(t, c.before)
		must(t, removeFrom(path, c.id))
		if got := contents(t, path); got != c.want {
			t.Errorf("%q without %s: got %q, want %q", c.before, c.id, got, c.want)
		}
	}
}

func TestRemoveRefusesToJoinTwoEntries(t *testing.T) {
	const text = "- run: x\n- id: b\n  run: x\n  id: c\n  run: y\n"
	path := write(t, text)
	if err := removeFrom(path, "b"); err == nil || !strings.Contains(err.Error(), "another entry") || contents(t, path) != text {
		t.Errorf("got %v and %q", err, contents(t, path))
	}
}

func TestUpdateRewritesOnlyWhatChanged(t *testing.T) {
	page := NewDraft("id", "b", "url", "http://h", "contains", "y")
	with := func(change func(*Draft)) Draft {
		d := page
		change(&d)
		return d
	}
	for _, c := range []struct {
		before string
		d      Draft
		want   string
	}{
		{"- ID: b\n  # why\n  URL:   'http://h'\n  Contains: x  # mine\n", page, "- ID: b\n  # why\n  URL:   'http://h'\n  Contains: \"y\"  # mine\n"},
		{"- lacks: x\n  id: b\n  url: http://h # shop\n", page, "- id: b\n  url: http://h # shop\n  contains: y\n"},
		{"- id: b\n  contanis: y\n  url: http://h # shop\n", page, "- id: b\n  url: http://h # shop\n  contains: y\n"},
		{"- id: b # mine\n  url: http://h\n  contains: Issue #42\n", with(func(d *Draft) { d.Set("contains", "Issue #42") }), "- id: b # mine\n  url: http://h\n  contains: \"Issue #42\"\n"},
		{"- id: b\n  url: http://h\n  notify:\n  - p\n  contains: y\n", with(func(d *Draft) { d.Set("notify", "q") }), "- id: b\n  url: http://h\n  notify: [q]\n  contains: y\n"},
		{"-   id: b\n    url: http://h\n    contains: y\n", with(func(d *Draft) { d.Set("headers", "A:b") }), "-   id: b\n    url: http://h\n    contains: y\n    headers:\n      A: b\n"},
		{"- id: b\n  url: http://h\n  contains: y\n", with(func(d *Draft) { d.Set("id", "c") }), "- id: c\n  url: http://h\n  contains: y\n"},
		{"- {id: b, lacks: x, url: http://h} # mine\n", page, "- {id: b, url: http://h, \"contains\": \"y\"} # mine\n"},
		{"  id: b\n  url: http://h\n", page, page.YAML()},
	} {
		path := write(t, first+c.before+last)
		must(t, updateIn(path, "b", c.d))
		if got, want := contents(t, path), first+c.want+last; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func appendTo(path string, d Draft) error { return Edit(path, Change{Add: []Draft{d}}) }
func removeFrom(path, id string) error    { return Edit(path, Change{Remove: []string{id}}) }
func updateIn(path, id string, d Draft) error {
	return Edit(path, Change{Update: map[string]Draft{id: d}})
}

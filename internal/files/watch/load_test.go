package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"apollobar/internal/files/setting"
	"apollobar/internal/question"
)

func read(t testing.TB, text string) []Entry {
	t.Helper()
	l, err := parse("watches.yaml", text, time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	return l.entries
}

func readOne(t *testing.T, text string) Entry {
	t.Helper()
	entries := read(t, text)
	if len(entries) != 1 {
		t.Fatalf("%q has entries %q, want one", text, summary(entries))
	}
	return entries[0]
}

// summary lists the ids, with ! after those that are invalid.
func summary(entries []Entry) string {
	ids := make([]string, len(entries))
	for i, e := range entries {
		if ids[i] = e.ID; e.Problem != nil {
			ids[i] += "!"
		}
	}
	return strings.Join(ids, " ")
}

func write(t testing.TB, data string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "watches.yaml")
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// savings are the ways in which editors save one text.
var savings = map[string]func(string) string{
	"LF":               func(s string) string { return s },
	"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"BOM":              func(s string) string { return "\ufeff" + s },
	"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"UTF-16LE":         func(s string) string { return inUTF16(strings.ReplaceAll(s, "\n", "\r\n"), 0, 8) },
	"UTF-16BE":         func(s string) string { return inUTF16(s, 8, 0) },
}

func inUTF16(s string, first, second int) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
		data = append(data, byte(unit>>first), byte(unit>>second))
	}
	return string(data)
}

const everyKey = `# My watches
- id: boots
  Title: Größe 42 🎉
  link: https://example.com/cart
  URL: https://example.com/boots#offers
  headers:
    accept-language: de
  render: Yes
  select: "#price"
  ignore: .old
  below: 1.299,50 €
  decimal: ","
  cron: 0 9 * * *
  after: 2027-03-01
  until: March 14, 2027
  repeat: true
  timeout: 2 minutes
  notify:
  - Phone
  - things

- id: job
  run: |
    # not a comment
    - not an entry
  dir: ~
  jq: .state
  contains: no
`

func TestLoadReadsEveryKeyHoweverTheFileWasSaved(t *testing.T) {
	nine, _ := parseCron("0 9 * * *", time.UTC)
	want := []Watch{{
		ID: "boots", Title: "Größe 42 🎉", Link: "https://example.com/cart",
		Question: asking(t, "url", "https://example.com/boots#offers", "headers", "accept-language: de", "render", "true",
			"select", "#price", "ignore", ".old", "below", "1299.5", "decimal", ","),
		Schedule: Schedule{
			Every: time.Hour, Cron: nine,
			After: time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC), Until: time.Date(2027, 3, 15, 0, 0, 0, 0, time.UTC),
		},
		Repeat: true, Timeout: 2 * time.Minute, Notify: []string{"phone", "things"},
	}, {
		ID: "job", Title: "job",
		Question: asking(t, "run", "# not a comment\n- not an entry", "dir", "~", "jq", ".state", "contains", "no"),
		Schedule: Schedule{Every: time.Hour}, Timeout: time.Minute,
	}}
	clean := read(t, everyKey)
	for name, save := range savings {
		entries, err := Load(write(t, save(everyKey)), time.UTC)
		if err != nil || summary(entries) != "boots job" {
			t.Fatalf("%s: %+v, %v", name, entries, err)
		}
		for i, e := range entries {
			if line := []int{2, 22}[i]; !reflect.DeepEqual(e.Watch, want[i]) || e.Line != line || e.Digest != clean[i].Digest {
				t.Errorf("%s: got %+v\nwant %+v on line %d", name, e, want[i], line)
			}
		}
	}
}

const (
	first = "- id: a\n  run: x\n"
	last  = "- id: z\n  run: x\n"
)

var layouts = []struct{ name, text, want string }{
	{"empty", "", ""},
	{"comments", "# one\n\n\t# two \xe9\n", ""},
	{"empty list", "[]\n", ""},
	{"empty wrapper", "watches:\n", ""},
	{"empty list in wrapper", "watches: [] # none\n", ""},
	{"entries after an empty list", "[]\n" + first, "a"},
	{"wrapper", "Watches: # mine\n  - id: a\n    run: x\n  - id: z\n    run: x\n", "a z"},
	{"flush wrapper", "watches:\n" + first + last, "a z"},
	{"documents", "%YAML 1.1\n---\n" + first + "--- # more\n" + last + "...\n", "a z"},
	{"dash alone", "-\n  id: a\n  run: x\n-   id: z\n    run: x\n", "a z"},
	{"id last", "- run: x\n\n  id: a\n- run: x\n  id: z\n", "a z"},
	{"gap inside", "- id: a\n\n# note\n\t\n  run: x\n" + last, "a z"},
	{"braces", "- {id: a, run: x}\n- {\n  id: z, # last\n  run: x\n}\n", "a z"},
	{"nested lists", "- id: a\n  url: http://h\n  exists: true\n  headers:\n    - Link: x\n  notify:\n  - p\n  - q\n" + last, "a z"},
	{"header named Id", "- id: a\n  url: http://h\n  exists: true\n  headers:\n    Id: x\n" + last, "a z"},
	{"entry in a block", "- id: a\n  run: |\n    - id: b\n      run: x\n\n    id: c\n" + last, "a z"},
	{"dash in quotes", "- id: a\n  run: \"x\n    - y\n    k: v\"\n" + last, "a z"},
	{"JSON", `[{"id":"a","run":"x"},{"id":"z","run":"x","notify":["p"]}]`, "a z"},
	{"JSON object", "{\n\t\"watches\": [\n\t\t{\n\t\t\t\"id\": \"a\",\n\t\t\t\"run\": \"x\"\n\t\t}\n\t]\n}\n", "a"},
	{"flow in wrapper", "watches: [\n  {id: a, run: x}, # one\n  {id: z, run: x},\n]\n", "a z"},

	{"entry indented more", first + "  - id: b\n    run: x\n" + last, "a b z"},
	{"entry indented by one", first + " - title: t\n   id: b\n   run: x\n" + last, "a b z"},
	{"entry indented less", "watches:\n  - id: a\n    run: x\n- id: b\n  run: x\n  - id: z\n    run: x\n", "a b z"},
	{"entry in a nested list", first + "  notify:\n  - p\n  - id: b\n    run: x\n" + last, "a b z"},
	{"only the dash indented", first + "  - id: b\n  run: x\n" + last, "a b! z"},
	{"no dash", first + "  id: b\n  run: y\n" + last, "a b! z"},
	{"no dash, at the margin", first + "id: b\n  run: y\n" + last, "a b! z"},
	{"no dash, title first", first + "\n  title: t\n  id: b\n  run: y\n" + last, "a b! z"},
	{"no dash, title first, at the margin", first + "title: t\nid: b\nrun: y\n" + last, "a b! z"},
	{"no dashes at all", "id: a\nrun: x\n\nid: b\nrun: x\n", "a! b!"},
	{"no space after the dash", first + "-id: b\n  run: y\n" + last, "a b! z"},
	{"en dash", first + "– id: b\n  run: y\n" + last, "a b! z"},
	{"tab before a key", first + "- id: b\n\trun: y\n" + last, "a b! z"},
	{"tab before the dash", first + "\t- id: b\n\t  run: y\n" + last, "a b! z"},
	{"title above", "My watches\n\n" + first, "line-1! a"},
	{"stray text", first + "remember the milk\nand eggs\n" + last, "a line-3! z"},
	{"stray key", "version: 1\nwatches:\n" + first + "\nchannels:\n  p: {type: native}\n", "line-1! a line-6!"},
	{"quoted key after a tab", "  notify:\n \t\"k\": [\n" + last, "line-1! z"},
	{"stray bracket", first + "[work\n" + last, "a line-3! z"},
	{"stray text inside", first + "oops\n  contains: y\n" + last, "a! z"},
	{"condition at the margin", first + "contains: y\n" + last, "a! z"},
	{"misspelled condition at the margin", first + "contanis: y\n" + last, "a! z"},
	{"id recovered from another's", "- id: a,\n  id x\n- id: 'z\n" + last, "line-1! line-3! z"},
	{"wrapped pipeline", "- id: a\n  run: x |\ngrep y\n" + last, "a! z"},
	{"block at the margin", "- id: a\n  run: |\n    x\ny\n" + last, "a! z"},
	{"open quotes", "- id: a\n  run: \"x\n- id: b\n  run: x\"\n" + last, "a! b z"},
	{"open bracket", first + "  notify: [p\n" + last, "a! z"},
	{"empty entry", first + "-\n- text\n" + last, "a line-3! line-4! z"},
	{"repeated id", first + first + last, "a line-3! z"},
	{"repeated id of a broken entry", "- id: a\n" + first, "a! line-2!"},
	{"id like a line's", "- run: x\n- id: line-1\n  run: x\n", "line-1-2! line-1"},
	{"JSON without ids", `[{"run":"x"},{"run":"x"}]`, "line-1! line-1-2!"},
	{"JSON with an open quote", "[\n{\"id\": \"a\", \"run\": \"x},\n{\"id\": \"z\", \"run\": \"x\"}\n]", "a! z"},
	{"JSON with an open brace", "[\n{\"id\": \"a\", \"run\": \"x\",\n{\"id\": \"z\", \"run\": \"x\"}\n]", "a! z"},
	{"keys loose in a JSON list", "[\n  {id: a, run: x},\n  id: b\n  run: x\nwatches:\n", "a b!"},
	{"block that could swallow an entry", "    - id: a\n  run: |\n", "a!"},
	{"JSON cut short", "[\n{\"id\": \"a\", \"run\": \"x\"},\n{\"id\": \"z\", \"run\": \"x\"", "a z!"},
	{"JSON without its end", "[\n{\"id\": \"a\", \"run\": \"x\"}\n", "a line-3!"},
}

func TestLayouts(t *testing.T) {
	for _, c := range layouts {
		if got := summary(read(t, c.text)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAForgottenDashTakesNothingFromTheEntryAbove(t *testing.T) {
	entries := read(t, first+"\n  title: t\n  contains: y\n  id: b\n  run: y\n")
	if want := readOne(t, first); !reflect.DeepEqual(entries[0], want) {
		t.Errorf("got %+v, want %+v", entries[0], want)
	}
	if b := entries[1]; b.Title != "t" || b.Problem.Line != 4 || !strings.Contains(b.Problem.Text(), "no dash") {
		t.Errorf("got %+v: %v", b, b.Problem)
	}
}

func TestInvalidEntriesNameTheLineKeyAndCure(t *testing.T) {
	const page = "url: http://h\n"
	for _, c := range []struct{ keys, key, want string }{
		{"title: t", "url", "line 3: the watch has nothing to check"},
		{page + "contanis: y", "contanis", `line 5: unknown key "contanis"; did you mean "contains"?`},
		{page + "In Stock: true", "in stock", `did you mean "in_stock"?`},
		{"ulr: http://h", "ulr", `did you mean "url"?`},
		{"command: x", "command", `did you mean "run"?`},
		{"run: x\nflavour: red", "flavour", "use one of id, title"},
		{"<<: *base", "", "write the keys out"},
		{"run: x\nRun: y", "run", "line 5: run is already set on line 4"},
		{"run: x\nevery:10m", "every", "line 5: no plain space follows the colon"},
		{"run: x\n  contains: y", "contains", "line 5: contains does not line up"},
		{"run: x\n\u00a0contains: y", "contains", "no-break"},
		{"run: echo 'state: done' | grep -q done", "run", "line 4: YAML takes the colon in run for the end of a key; put it in quotes"},
		{"run: ! grep -q x f", "run", "put it in quotes"},
		{"run: grep “x” f", "run", "curly quotes"},
		{page + "contains: Issue #42", "contains", "put it in quotes"},
		{page + "select: #price\nchanges: true", "select", "line 5: select is empty"},
		{page + "contains: ' '", "contains", "blank"},
		{"title: 'Tis\nrun: echo dogs'", "title", "never closed"},
		{"run: [a, b]", "run", "takes one value"},
		{"run: x\nnotify: {a: b}", "notify", "takes one value"},
		{"run: x\nnotify: []", "notify", "nobody would be told"},
		{"run: x\nnotify: +15555550123", "notify", "name channels from config.yaml"},
		{"run: x\nrepeat: maybe", "repeat", "write repeat: true"},
		{"run: x\nevery: 5", "every", "a number and a unit"},
		{"run: x\nevery: 9s", "every", "limit of 10s"},
		{"run: x\nevery: monthly", "every", "@monthly"},
		{"run: x\ntimeout: 0", "timeout", "line 5: timeout is not"},
		{"run: x\nevery: 1h\ncron: '@daily'", "cron", "keep one"},
		{"run: x\ncron: */5 * * * *", "cron", "put it in quotes"},
		{"run: x\nafter: 2027-03-02\nuntil: 2027-03-01", "until", "not later"},
		{"run: x\nlink: file:///etc", "link", "https://"},
		{"url: example.com\nexists: true", "url", "https://"},
		{"url: http://h/a b\nexists: true", "url", "%20"},
		{"url: http://h:99999\nexists: true", "url", "port"},
		{"url: http:///path\nexists: true", "url", "host"},
		{page, "url", "needs a condition"},
		{page + "run: x", "url", "both run and url"},
		{page + "changes: true\ndrops: true", "drops", "line 6: the watch has both changes and drops"},
		{page + "in_stock: false", "in_stock", "no condition"},
		{page + "changes: true\ndir: /", "dir", "goes with run"},
		{page + "changes: true\nselect: p\njq: .a", "jq", "both select and jq"},
		{page + "changes: true\nignore: p\njq: .a", "ignore", "del()"},
		{page + "changes: true\ndecimal: '.'", "decimal", "goes with below, above"},
		{page + "below: 1\ndecimal: dot", "decimal", `write "," or "."`},
		{page + "exists: true\nselect: p", "select", "leave select out"},
		{page + "exists: true\nheaders:\n  A: b\n  every: 5m", "headers", "every is under headers"},
		{page + "changes: true\nselect: p[", "select", "not a CSS selector"},
		{page + "changes: true\nignore: '>>'", "ignore", "not a CSS selector"},
		{page + "changes: true\njq: .a |", "jq", "not a jq filter"},
		{page + "changes: true\njq: sizeof", "jq", "sizeof"},
		{page + "changes: true\njq: " + strings.Repeat("(", 20_000), "jq", "limit of 16 KiB"},
		{page + "matches: (a", "matches", "missing closing )"},
		{page + `matches: "\bword\b"`, "matches", "single quotes"},
		{"run: x\nexists: true", "exists", "test -e"},
		{"run: x\nselect: p", "select", "add a condition"},
		{"run: x\nrender: true", "render", "goes with url"},
		{"run: x\nheaders: {A: b}", "headers", "go with url"},
	} {
		entries := read(t, first+"- id: b\n  "+strings.ReplaceAll(c.keys, "\n", "\n  ")+"\n"+last)
		if got := summary(entries); got != "a b! z" {
			t.Errorf("%.60q: got entries %q", c.keys, got)
		} else if p := entries[1].Problem; p.Key != c.key || !strings.Contains(p.Error(), c.want) || !strings.Contains(p.Text(), "; ") {
			t.Errorf("%.60q: got %q at key %q, want %q at key %q", c.keys, p, p.Key, c.want, c.key)
		}
	}
}

func TestABrokenEntryKeepsWhatItsAlertNeeds(t *testing.T) {
	e := readOne(t, "- run: \"open\n  id: b\n  title: Backup\n  every: 5m\n  notify:\n    - phone\n")
	want := Watch{ID: "b", Title: "Backup", Schedule: Schedule{Every: 5 * time.Minute}, Timeout: time.Minute, Notify: []string{"phone"}}
	if e.Problem == nil || !reflect.DeepEqual(e.Watch, want) {
		t.Errorf("got %+v, want %+v", e, want)
	}
}

func TestAnIDIsRecoveredFromItsText(t *testing.T) {
	for text, want := range map[string]string{
		`- id: "b`:                   "b",
		"- id: “b”":                  "b",
		"- id:b":                     "b",
		"- id = b":                   "b",
		"-\tid: b":                   "b",
		"-\u00a0id: b":               "b",
		"- id: b\n    run x":         "b",
		"- {id: b, run: 'x}":         "b",
		"- {run: 'x, id: b}":         "b",
		"- {id: b run: x}":           "b",
		"- id: two words":            "line-1",
		"- id: ../b":                 "line-1",
		"- run: |\n    id: b":        "line-1",
		"- headers: {id: b}\n  x: y": "line-1",
	} {
		if e := readOne(t, text); e.ID != want || e.Problem == nil || e.Anonymous != (want == "line-1") {
			t.Errorf("%q: got id %q, anonymous %t, want %q", text, e.ID, e.Anonymous, want)
		}
	}
}

func TestProblemsQuoteNoSecret(t *testing.T) {
	for _, keys := range []string{
		"url: ftp://me:s3cret@h", "url: http://me:s3cret@h:x/", "url: http://me:s3cret@h/a b", "link: ftp://me:s3cret@h",
		"http://me:s3cret@h", "every: http://me:s3cret@h", "notify: http://me:s3cret@h",
		"headers: Bearer s3cret", "headers: {Authorization: *s3cret}", "headers: {Cookie: a, s3cret}",
		"headers: [Bearer s3cret: x]", `headers: {A: "s3cret\n"}`, `headers: {A: "s3cret\q"}`,
		"headers:\n    Authorization Bearer s3cret", "headers:\n    A: s3cret #1", "headers:\n    Bearer s3cret:",
		"headers:\n  Authorization: s3cret", "Bearer s3cret: x",
	} {
		if !strings.HasPrefix(keys, "url") {
			keys += "\n  url: http://h"
		}
		e := readOne(t, "- id: a\n  exists: true\n  "+keys)
		if e.Problem == nil || strings.Contains(fmt.Sprint(*e.Problem, e.Draft.Shown()), "s3cret") {
			t.Errorf("%q: got %v and %v", keys, e.Problem, e.Draft.Shown())
		}
	}
}

func TestDigestFollowsTheEntryAlone(t *testing.T) {
	want := readOne(t, first).Digest
	if got := readOne(t, "# above\n\n- id: a\n  # inside\n\n  run: x\n\n# below\n").Digest; got != want {
		t.Error("comments and blank lines changed the digest")
	}
	for _, edited := range []string{"- id: a\n  run: y\n", "- id: a\n   run: x\n", "- id: a\n\trun: x\n", first + "  title: t\n"} {
		if readOne(t, edited).Digest == want {
			t.Errorf("%q has the digest of %q", edited, first)
		}
	}
}

func TestLoadRefusesOnlyTheFileAsAWhole(t *testing.T) {
	if _, err := Load(filepath.Join(t.TempDir(), "none"), time.UTC); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	if entries := read(t, strings.Repeat("-\n", 20_000)); len(entries) != 20_000 {
		t.Errorf("got %d entries at the limit", len(entries))
	}
	for _, text := range []string{strings.Repeat("-\n", 20_001), "[" + strings.Repeat("{},", 20_001) + "]"} {
		path := write(t, text)
		if _, err := Load(path, time.UTC); err == nil || !strings.Contains(err.Error(), path+" goes past the limit of 20,000") {
			t.Errorf("past the limit: %v", err)
		}
	}
}

func TestAPanicCostsOneEntry(t *testing.T) {
	l, err := parse("watches.yaml", first+"- {id: b, run: x, until: 2027-03-14}\n"+last, nil) // a date panics without a zone
	if err != nil || summary(l.entries) != "a b! z" || !strings.Contains(l.entries[1].Problem.Cause, "hit a bug") {
		t.Errorf("got %q, %v", summary(l.entries), err)
	}
}

func TestAliasesAreNeverExpanded(t *testing.T) {
	var bomb strings.Builder
	for i := range 60 {
		fmt.Fprintf(&bomb, "  k%d: &n%d [*n%[1]d, *n%[1]d]\n", i, i+1)
	}
	entries := read(t, first+"- id: bomb\n  notify: &n0 [x, x]\n"+bomb.String()+last)
	if summary(entries) != "a bomb! z" || !strings.Contains(entries[1].Problem.Text(), "put it in quotes") {
		t.Errorf("got %q: %v", summary(entries), entries[1].Problem)
	}
}

func TestStarterExamplesAreValid(t *testing.T) {
	if entries := read(t, string(Starter())); len(entries) != 0 {
		t.Errorf("the starter has entries %q", summary(entries))
	}
	text := regexp.MustCompile(`(?m)^# (- |  )`).ReplaceAllString(string(Starter()), "$1")
	if got, want := summary(read(t, text)), "event-date cheaper-boots new-release backup-done"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkLoad(b *testing.B) {
	for name, entry := range map[string]string{
		"plain":     "- id: w%d\n  title: Is it there yet?\n  url: https://example.com/p/%[1]d\n  select: \"#price\"\n  below: 300\n  every: 10m\n  notify: [phone]\n",
		"commented": "- id: w%d\n  title: Größe 42?\n  url: https://example.com/p/%[1]d  # shop\n  select: \"#p%[1]d\"\n  contains: verfügbar # yes\n  until: 2027-03-14\n",
	} {
		for _, count := range []int{1000, 20_000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				var text strings.Builder
				for i := range count {
					fmt.Fprintf(&text, entry, i)
				}
				path := write(b, text.String())
				b.ReportAllocs()
				for b.Loop() {
					if entries, err := Load(path, time.UTC); err != nil || entries[count-1].Problem != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func asking(t *testing.T, pairs ...string) question.Question {
	q, mistake := new(question.Parser).Parse(setting.ValuesOf(pairs...))
	if mistake != nil {
		t.Fatal(mistake)
	}
	return q
}

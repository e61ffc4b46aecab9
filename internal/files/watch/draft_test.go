package watch

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"apollobar/internal/question"
)

func TestKeysCoverDraftUnderItsJSONNames(t *testing.T) {
	d := Draft{Headers: []string{"A: b"}, Notify: []string{"p"}}
	for _, key := range Keys() {
		if key.Takes != question.Lines {
			d.Set(key.Name, key.Name)
		}
	}
	data, err := json.Marshal(d)
	must(t, err)
	var fields map[string]json.RawMessage
	must(t, json.Unmarshal(data, &fields))
	delete(fields, "more")
	if want := reflect.TypeFor[Draft]().NumField() - 2; len(fields) != want { // all but More and partial
		t.Errorf("the keys fill %d of %d fields", len(fields), want)
	}
	for _, key := range Keys() {
		got := cmp.Or(string(fields[key.Name]), strconv.Quote(d.More[key.Name]))
		if key.Takes != question.Lines && (got != `"`+key.Name+`"` || d.Get(key.Name) != key.Name) {
			t.Errorf("%s holds %s", key.Name, got)
		}
	}
}

func TestSetLeavesCopiesAlone(t *testing.T) {
	var d Draft
	d.Set("later", "a")
	other := d
	if other.Set("later", ""); d.Get("later") != "a" || other.More != nil {
		t.Errorf("got %v and %v", d.More, other.More)
	}
}

func TestAKeyThatNoKindDeclaresIsRefused(t *testing.T) {
	for _, key := range []string{"later", "run", "headers"} {
		if _, err := (Draft{ID: "a", Run: "true", More: map[string]string{key: "x"}}).Watch(time.UTC); err == nil {
			t.Errorf("%s was ignored", key)
		}
	}
}

func TestYesIsAPhraseWhereItWasTypedAsOne(t *testing.T) {
	for _, phrase := range []string{"On", "Yes", "no"} {
		e := readOne(t, Draft{ID: "a", URL: "http://h", NewItem: phrase}.YAML())
		if e.Problem != nil || e.Condition.Text != phrase {
			t.Errorf("%s: got %+v, %v", phrase, e.Condition, e.Problem)
		}
	}
	quoted, bare := readOne(t, `- {id: a, url: http://h, new_item: "On"}`), readOne(t, `- {id: a, url: http://h, new_item: On}`)
	if quoted.Condition.Text != "On" || bare.Condition.Text != "" || quoted.Fingerprint() != bare.Fingerprint() {
		t.Errorf("got %+v and %+v, which the first release stored under one fingerprint", quoted.Condition, bare.Condition)
	}
}

func TestFieldsHideSecrets(t *testing.T) {
	d := Draft{ID: "a", URL: "https://me:pw@h/?token=t", Headers: []string{"X-Key: k", "Bearer k"}, Changes: "true", Notify: []string{"p", "q"}}
	want := []Field{{"id", "a"}, {"url", "https://•••@h/?token=•••"}, {"headers", "X-Key: •••, •••"}, {"changes", "true"}, {"notify", "p, q"}}
	if got := d.Fields(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestConditions(t *testing.T) {
	const page = "url: http://h, "
	for _, c := range []struct {
		keys  string
		want  question.Goal
		words string
	}{
		{"run: x", question.Goal{}, "the command succeeds"},
		{"run: x, above: 2.5", question.Goal{Kind: "above", Number: 2.5}, "the number in the output is above 2.5"},
		{page + "contains: true", question.Goal{Kind: "contains", Text: "true"}, `the page contains "true"`},
		{page + "lacks: no, changes: false", question.Goal{Kind: "lacks", Text: "no"}, `the page does not contain "no"`},
		{page + `jq: .v, matches: '\d'`, question.Goal{Kind: "matches", Text: `\d`}, `the value of ".v" matches "\d"`},
		{page + "select: .p, below: $300", question.Goal{Kind: "below", Number: 300}, `the price in ".p" is below 300`},
		{page + "select: .p, changes: TRUE", question.Goal{Kind: "changes"}, `the text in ".p" changes`},
		{page + "in_stock: on", question.Goal{Kind: "in_stock"}, "the product is in stock"},
		{page + "new_item: yes", question.Goal{Kind: "new_item"}, "the feed has a new item"},
		{page + "new_item: 1.10", question.Goal{Kind: "new_item", Text: "1.10"}, `the feed has a new item with "1.10"`},
		{page + "exists: true", question.Goal{Kind: "exists"}, "the page exists"},
	} {
		e := readOne(t, "- {id: a, "+c.keys+"}")
		if e.Problem != nil || e.Condition != c.want || e.Describe() != c.words {
			t.Errorf("%s: got %+v, %q, %v", c.keys, e.Condition, e.Describe(), e.Problem)
		}
		if w, err := e.Draft.Watch(time.UTC); err != nil || !reflect.DeepEqual(w, e.Watch) {
			t.Errorf("%s: its draft gives %+v, %v", c.keys, w, err)
		}
	}
}

// A release that changed these would arm every retired watch again.
func TestFingerprintIsPinned(t *testing.T) {
	for want, q := range map[string]Question{
		"b3e08ca0d5ded23f": {Run: "test -f done"},
		"2c238c1888b6dcc0": {URL: "https://example.com", Select: ".p", Ignore: "s", Condition: question.Goal{Kind: "below", Number: 299.5, Decimal: ","}},
		"55d024d0dcb2de7a": {URL: "https://example.com", JQ: ".a", Condition: question.Goal{Kind: "contains", Text: "b"}},
	} {
		q.Dir, q.Headers, q.Render = "/tmp", http.Header{"A": {"b"}}, true
		if got := q.Fingerprint(); got != want {
			t.Errorf("%+v: got %s, want %s", q, got, want)
		}
	}
}

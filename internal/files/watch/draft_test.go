package watch

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"apollobar/internal/files/setting"
)

func TestEveryKeyReachesTheAgent(t *testing.T) {
	var sent, got Draft
	for _, key := range Keys() {
		sent.Set(key.Name, key.Name)
	}
	data, err := json.Marshal(sent)
	must(t, err)
	must(t, json.Unmarshal(data, &got))
	for _, key := range Keys() {
		if got.Get(key.Name) != key.Name {
			t.Errorf("%s holds %q", key.Name, got.Get(key.Name))
		}
	}
}

func TestSetLeavesCopiesAlone(t *testing.T) {
	var d Draft
	d.Set("later", "a")
	other := d
	if other.Set("later", ""); d.Get("later") != "a" || len(other.Values) > 0 {
		t.Errorf("got %v and %v", d.Values, other.Values)
	}
}

func TestAKeyThatNoKindDeclaresIsRefused(t *testing.T) {
	for _, key := range []string{"later", "headers"} {
		if _, err := NewDraft("id", "a", "run", "true", key, "x").Watch(time.UTC); err == nil {
			t.Errorf("%s was ignored", key)
		}
	}
}

func TestYesIsAPhraseWhereItWasTypedAsOne(t *testing.T) {
	for _, phrase := range []string{"On", "Yes", "no"} {
		e := readOne(t, NewDraft("id", "a", "url", "http://h", "new_item", phrase).YAML())
		if e.Problem != nil || !strings.HasSuffix(e.Describe(), strconv.Quote(phrase)) {
			t.Errorf("%s: got %+v, %v", phrase, e.Describe(), e.Problem)
		}
	}
	quoted, bare := readOne(t, `- {id: a, url: http://h, new_item: "On"}`), readOne(t, `- {id: a, url: http://h, new_item: On}`)
	if !strings.HasSuffix(quoted.Describe(), `"On"`) || !strings.HasSuffix(bare.Describe(), "new item") || quoted.Fingerprint() != bare.Fingerprint() {
		t.Errorf("got %+v and %+v, which the first release stored under one fingerprint", quoted.Describe(), bare.Describe())
	}
}

func TestFieldsHideSecrets(t *testing.T) {
	d := NewDraft("id", "a", "url", "https://me:pw@h/?token=t", "headers", "X-Key: k", "headers", "Bearer k", "changes", "true", "notify", "p", "notify", "q")
	want := setting.ValuesOf("id", "a", "url", "https://•••@h/?token=•••", "headers", "X-Key: •••, •••", "changes", "true", "notify", "p, q")
	if got := d.Shown(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestConditions(t *testing.T) {
	const page = "url: http://h, "
	for _, c := range []struct {
		keys  string
		want  string
		words string
	}{
		{"run: x", "", "the command succeeds"},
		{"run: x, above: 2.5", "above", "the number in the output is above 2.5"},
		{page + "contains: true", "contains", `the page contains "true"`},
		{page + "lacks: no, changes: false", "lacks", `the page does not contain "no"`},
		{page + `jq: .v, matches: '\d'`, "matches", `the value of ".v" matches "\d"`},
		{page + "select: .p, below: $300", "below", `the price in ".p" is below 300`},
		{page + "select: .p, changes: TRUE", "changes", `the text in ".p" changes`},
		{page + "in_stock: on", "in_stock", "the product is in stock"},
		{page + "new_item: yes", "new_item", "the feed has a new item"},
		{page + "new_item: 1.10", "new_item", `the feed has a new item with "1.10"`},
		{page + "exists: true", "exists", "the page exists"},
		{page + "in_stock: true, below: 300", "in_stock below", "the product is in stock, and the price is below 300"},
		{page + "below: 300, in_stock: true", "below in_stock", "the price is below 300, and the product is in stock"},
	} {
		e := readOne(t, "- {id: a, "+c.keys+"}")
		if e.Problem != nil || strings.Join(e.Conditions(), " ") != c.want || e.Describe() != c.words {
			t.Errorf("%s: got %+v, %q, %v", c.keys, e.Conditions(), e.Describe(), e.Problem)
		}
		if w, err := e.Draft.Watch(time.UTC); err != nil || !reflect.DeepEqual(w, e.Watch) {
			t.Errorf("%s: its draft gives %+v, %v", c.keys, w, err)
		}
	}
}

// A release that changed these would arm every retired watch again.
func TestFingerprintIsPinned(t *testing.T) {
	const page = "url: https://example.com, headers: {A: b}, render: true, "
	for want, keys := range map[string]string{
		"b3e08ca0d5ded23f": "run: test -f done, dir: /tmp",
		"2c238c1888b6dcc0": page + "select: .p, ignore: s, below: 299.5, decimal: ','",
		"55d024d0dcb2de7a": page + "jq: .a, contains: b",
	} {
		if got := readOne(t, "- {id: a, "+keys+"}").Fingerprint(); got != want {
			t.Errorf("%s: got %s, want %s", keys, got, want)
		}
	}
}

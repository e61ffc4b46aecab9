package prose

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// How surely a text has a phrase.
const (
	absent = iota
	traced
	found
)

// In the texts, | is a seam.
var examples = []struct {
	phrase, text string
	want         int
}{
	{"it's here", "IT’S   HERE", found}, {`"new"`, "« new »", found}, {"9-5", "9 – 5", found}, {"wait...", "wait…", found},
	{"office", "oﬃce", found}, {"strasse", "STRAẞE", found}, {"ΟΔΟΣ", "οδος", found}, {"istanbul", "İSTANBUL", found}, {"coeur", "cœur", found},
	{"cafe\u0301", "CAFÉ", found}, {"cafe", "café", absent}, {"ｶﾞｽ", "ガス", found}, {"在庫あり", "現在在庫 あり", found}, {"하", "한", absent},
	{"Watch Ultra", "Watch™ Ultra", found}, {"❤", "❤\ufe0f", found}, {"10 GB", "10GB", found}, {"pre-order", "preorder", found}, {"preorder", "pre‑order", found},

	{"ticket", "Tickets", found}, {"available", "Unavailable", traced}, {"available", "unavailable, then available", found},
	{"now here", "nowhere", traced}, {"therapist", "the rapist", traced}, {"in stock", "New|In|stock", found}, {"puis", "épuisé", traced},

	{"Ultra 4", "Ultra 40", absent}, {"Ultra 4", "Ultra 4.", found}, {"Ultra 4", "Ultra 4¹", found}, {"Ultra 4", "Ultra 4 2027", found},
	{"Ultra 4", "Ultra 4|2027", found}, {"May 4", "May 4th", found}, {"0 left", "10 left", absent}, {"1.10", "1.100", absent}, {"1.10", "v1.10.2", found},
	{"5 left", "0.5 left", absent}, {"$1", "$1,299", absent}, {"$299", "$299.00", found}, {"12", "1 2", absent}, {"2", "1, 2", found},
}

func TestPhrase(t *testing.T) {
	for _, e := range examples {
		phrase, _ := NewPhrase(e.phrase)
		text := strings.ReplaceAll(e.text, "|", string(Seam))
		_, _, isFound := phrase.Find(text)
		_, _, isTraced := phrase.Trace(text)
		if isFound != (e.want == found) || isTraced != (e.want != absent) {
			t.Errorf("%q in %q: found %v, traced %v", e.phrase, e.text, isFound, isTraced)
		}
	}
}

func TestSentence(t *testing.T) {
	phrase, _ := NewPhrase("office")
	for text, want := range map[string]string{
		"Été. Our Oﬃce opens! Then more.":                              "Our Oﬃce opens!",
		"one\nthe office\ntwo":                                         "the office",
		"2 pm" + string(Seam) + "Office":                               "2 pm Office",
		"(" + string(Seam) + "office)":                                 "(office)",
		"To the office. Now.":                                          "To the office.",
		strings.Repeat("é", 50) + " office " + strings.Repeat("z", 50): "…éééé office zzzzzzzzzzzzzz…",
	} {
		start, end, _ := phrase.Find(text)
		if got := Sentence(text, start, end, 28); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzPhrase(f *testing.F) {
	for _, e := range examples {
		f.Add(e.phrase, e.text)
	}
	f.Fuzz(func(t *testing.T, typed, text string) {
		phrase, ok := NewPhrase(typed)
		if !ok {
			return
		}
		text = Clean(text)
		if _, _, found := phrase.Find(text + "\n" + Clean(typed) + "\n" + text); !found {
			t.Fatalf("%q is not found between two of %q", typed, text)
		}
		start, end, found := phrase.Find(text)
		if !found {
			return
		}
		if _, _, traced := phrase.Trace(text); !traced || !strings.Contains(fold(text[start:end]).text, strings.Trim(phrase.text, "-")) {
			t.Fatalf("%q is found in %q as %q, and traced: %v", typed, text, text[start:end], traced)
		}
		if sentence := Sentence(text, start, end, 30); !utf8.ValidString(sentence) || utf8.RuneCountInString(sentence) > 30 {
			t.Fatalf("got the sentence %q", sentence)
		}
	})
}

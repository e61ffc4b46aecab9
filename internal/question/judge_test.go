package question

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"apollobar/internal/document"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

const pageURL = "https://shop.example/p/boots"

func served(contentType, body string) document.Raw {
	return document.Raw{Body: []byte(body), ContentType: contentType, URL: pageURL}
}

func htmlPage(body string) document.Raw { return served("text/html; charset=utf-8", body) }
func jsonPage(body string) document.Raw { return served("application/json", body) }
func output(body string) document.Raw   { return document.Raw{Body: []byte(body)} }

type question struct {
	Question
	Options
}

func asking(name, text string) question {
	return question{}.and(clause{Condition: FindCondition(name), text: text})
}

func (q question) and(more ...clause) question {
	q.clauses = slices.Concat(q.clauses, more)
	return q
}

func (q question) with(key, value string) question {
	q.Set(key, value)
	return q
}

func contains(phrase string) question { return asking("contains", phrase) }
func lacks(phrase string) question    { return asking("lacks", phrase) }
func matches(pattern string) question { return asking("matches", pattern) }
func below(n float64) question        { return question{}.and(clause{Condition: belowCondition, number: n}) }
func above(n float64) question        { return question{}.and(clause{Condition: aboveCondition, number: n}) }

var (
	inStock = question{}.and(clause{Condition: inStockCondition})
	changes = question{}.and(clause{Condition: changesCondition})
	newItem = question{}.and(clause{Condition: newItemCondition})
)

func (q question) in(selector string) question      { return q.with("select", selector) }
func (q question) without(selector string) question { return q.with("ignore", selector) }
func (q question) jq(program string) question       { return q.with("jq", program) }
func (q question) decimal(mark string) question     { return q.with("decimal", mark) }

// The outcomes that are not an error's cause.
const (
	met    = "met"
	notYet = "not yet"
)

// ask returns the verdict, its outcome and all that it says, and checks what holds for every answer.
func ask(t testing.TB, q question, doc document.Raw, baseline Baseline) (v Result, outcome, said string) {
	t.Helper()
	return askWith(t, q, doc, Memory{Baseline: baseline})
}

func askWith(t testing.TB, q question, doc document.Raw, memory Memory) (v Result, outcome, said string) {
	t.Helper()
	body := bytes.Clone(doc.Body)
	v, err := q.Ask(t.Context(), inHand{t.Context(), doc, memory}, q.Options)
	if !bytes.Equal(body, doc.Body) {
		t.Error("the body was modified")
	}
	if err != nil {
		e, ok := errors.AsType[*problem.Problem](err)
		if !ok || e.Class == "" || e.Cause == "" || e.Cure == "" || e.Text() != plain.Line(e.Text(), 600) || strings.Contains(e.Text(), "{render") {
			t.Fatalf("error %q is not a cause and a cure on one line", err)
		}
		return v, e.Class, e.Text()
	}
	said = v.Seen + "\n" + v.Why + "\n" + v.Evidence
	if said != plain.Text(said) || strings.ContainsRune(said, '\u2063') ||
		utf8.RuneCountInString(v.Seen) > maxSeen || utf8.RuneCountInString(v.Evidence) > maxEvidence {
		t.Errorf("unsafe or long text in %q", said)
	}
	if v.Why == "" || v.Link != "" && !plain.IsWebLink(v.Link) {
		t.Errorf("malformed verdict %+v", v)
	}
	var stored Baseline
	if encoded, err := json.Marshal(v.Baseline); err != nil || json.Unmarshal(encoded, &stored) != nil || stored != v.Baseline {
		t.Errorf("verdict %+v does not survive being stored: %v", v, err)
	}
	if q.Is(Compares) {
		if again, err := q.Ask(t.Context(), inHand{t.Context(), doc, v.Memory}, q.Options); err != nil || again.Met || again.Baseline != v.Baseline {
			t.Errorf("the same document again gave %+v, %v", again, err)
		}
	}
	if v.Met {
		return v, met, said
	}
	return v, notYet, said
}

// example is a question, a document, the outcome, and something that the answer must say.
type example struct {
	q    question
	doc  document.Raw
	want string
	says string
}

func try(t *testing.T, examples map[string]example) {
	t.Helper()
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			if _, got, said := ask(t, e.q, e.doc, Baseline{}); got != e.want || !strings.Contains(said, e.says) {
				t.Errorf("got %s: %q\nwant %s, saying %q", got, said, e.want, e.says)
			}
		})
	}
}

// step is one check in a series.
type step struct {
	doc  document.Raw
	want string
	says string
}

// follow checks each document in turn with the last baseline, and returns the last verdict.
func follow(t *testing.T, q question, steps ...step) Result {
	t.Helper()
	var last Result
	for i, s := range steps {
		v, got, said := askWith(t, q, s.doc, last.Memory)
		if got != s.want || !strings.Contains(said, s.says) {
			t.Fatalf("check %d: got %s: %q\nwant %s, saying %q", i+1, got, said, s.want, s.says)
		}
		if got == met || got == notYet {
			last = v
		}
	}
	return last
}

func TestCancelledContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := contains("a").Judge(ctx, htmlPage("<p>a"), Baseline{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzJudge(f *testing.F) {
	questions := []question{
		contains("sold out"), lacks("Sold out").in("p, #p"), matches(`\d+`).without("b"), below(300), above(5).in("b"), below(1).jq(".[]"),
		inStock, inStock.jq("."), changes, changes.jq(".[]"), newItem, newItem.in("li"), asking("new_item", "b").jq(".items"),
	}
	types := []string{"", "text/html", "application/json", "text/xml", "text/plain; charset=shift_jis"}
	for _, seed := range []string{
		`<title>Just a moment...</title><p id=p>Sold <b>$1,299<sup>99</sup></b><li><a href=/a>a</a>`,
		linked(`{"@graph":[{"@type":"Product","name":"a","offers":{"@id":"#o"}},{"@id":"#o","price":"1.299","availability":"InStock"}]}`),
		`<div itemscope itemtype=Product><p itemprop=offers itemscope><b itemprop=price>5</b><link itemprop=availability href=InStock>`,
		rss("a", "b"), `{"version":"https://jsonfeed.org/version/1.1","items":[{"id":"a","url":"/a"},null]}`, "12€99\n-5 °C\n",
	} {
		for i := range questions {
			f.Add(seed, seed+"b", uint8(i), uint8(1))
		}
	}
	f.Fuzz(func(t *testing.T, first, second string, asked, kind uint8) {
		var baseline Baseline
		for _, body := range []string{first, second} {
			doc := served(types[int(kind)%len(types)], body)
			if doc.ContentType == "" {
				doc = output(body)
			}
			v, outcome, said := ask(t, questions[int(asked)%len(questions)], doc, baseline)
			if outcome == "internal error" {
				t.Fatal(said)
			}
			baseline = v.Baseline
		}
	})
}

// Trees share memory through a pool, and watches share a body.
func TestConcurrentUse(t *testing.T) {
	shared := catalogue("")
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			for range 3 {
				v, err := below(500).in(fmt.Sprintf(".item-%d .price", i)).Judge(t.Context(), shared, Baseline{})
				if want := fmt.Sprintf("$%d.99", i); err != nil || v.Seen != want {
					t.Errorf("got %q, %v; want %q", v.Seen, err, want)
				}
			}
		})
	}
	wg.Wait()
}

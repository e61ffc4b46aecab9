package question

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"apollobar/internal/document"
	"apollobar/internal/fake/modeltest"
	"apollobar/internal/files/setting"
	"apollobar/internal/model"
	"apollobar/internal/system/home"
)

const (
	announcement = "The event is on 15 September."
	youAsked     = "\nYou asked: Is there a date?"
)

// asker is a watch with ask, and its scripted model.
type asker struct {
	t *testing.T
	*modeltest.Server
	question Question
	options  Options
	baseline Baseline
}

func newAsker(t *testing.T) *asker {
	server, settings, dir := modeltest.Start(t, modeltest.Finds(announcement)), model.Defaults(), home.Dir(t.TempDir())
	settings.URL, settings.Name = server.URL, "scripted"
	return &asker{
		t: t, Server: server, question: asking("ask", "Is there a date?").Question,
		options: Options{Model: func() (*model.Model, error) { return model.New(settings, dir), nil }},
	}
}

func (a *asker) check(doc document.Raw) (Result, error) {
	v, err := a.question.Ask(a.t.Context(), forgetful{inHand{a.t.Context(), doc, Memory{Baseline: a.baseline}}}, a.options)
	a.baseline = cmp.Or(v.Baseline, a.baseline)
	return v, err
}

// forgetful clears the document once it is judged, as the checker may.
type forgetful struct{ inHand }

func (f forgetful) Judge(judge func(context.Context, Memory) (Result, error)) (Result, error) {
	defer clear(f.raw.Body)
	return f.inHand.Judge(judge)
}

func (a *asker) expect(doc document.Raw, met bool, calls int) (Result, []modeltest.Call) {
	a.t.Helper()
	v, err := a.check(doc)
	made := a.Calls()
	if err != nil || v.Met != met || len(made) != calls || v.Seen == "" || v.Why == "" {
		a.t.Fatalf("got %+v, %v, after %q", v, err, made)
	}
	return v, made
}

func TestAskGetsWhatAReaderSeesOfTheNarrowedPart(t *testing.T) {
	page := "<nav>Menu</nav><main><script>code</script><p>The event is on <b>15 September</b>. Come!</main>"
	for name, c := range map[string]struct {
		selector, jq string
		doc          document.Raw
	}{
		"page":   {"main", "", htmlPage(page)},
		"output": {"", "", output(announcement + " Come!")},
		"jq":     {"", ".text", jsonPage(`{"menu": 1, "text": "` + announcement + ` Come!"}`)},
	} {
		a := newAsker(t)
		a.question.Values = setting.ValuesOf("select", c.selector, "jq", c.jq)
		v, calls := a.expect(c.doc, true, 2)
		if v.Evidence != announcement+youAsked || v.Link != "" || calls[0].Text != "<excerpt>\n"+announcement+" Come!" {
			t.Errorf("%s: got %+v after %q", name, v, calls[0].Text)
		}
	}
}

func TestAskReadsJSONAndXMLThatAreNoFeedAsText(t *testing.T) {
	newAsker(t).expect(jsonPage(`{"text": "`+announcement+`"}`), true, 2)
	newAsker(t).expect(document.Raw{URL: "https://example.com/", ContentType: "text/xml", Body: []byte("<note>" + announcement + "</note>")}, true, 2)
}

func entry(id int, title, text string) string {
	return fmt.Sprintf("<item><title>%s</title><link>https://example.com/%d</link><description>%s</description><pubDate>Tue, 09 Jun 2026 12:00:00 GMT</pubDate></item>", title, id, text)
}

func TestAskReadsAFeedEntryByEntry(t *testing.T) {
	a := newAsker(t)
	a.expect(feed(channel("")), false, 0)
	a.expect(feed(channel(entry(1, "No date yet", ""))), false, 1)
	v, calls := a.expect(feed(channel(entry(2, "Invitations", "&lt;p&gt;"+announcement)+entry(1, "No date yet", ""))), true, 2)
	if text := calls[0].Text; !strings.HasPrefix(text, `<item published="2026-06-`) || !strings.HasSuffix(text, "\nInvitations\n"+announcement) {
		t.Errorf("sent %q", text)
	}
	if v.Link != "https://example.com/2" || v.Evidence != announcement+"\nhttps://example.com/2"+youAsked || ModelCalls(v.Baseline) != 3 {
		t.Errorf("got %+v", v)
	}
	// Read as a page, a feed that breaks off would tell its proof again.
	if v, err := a.check(feed("<rss><channel>" + entry(2, "Invitations", announcement) + "<item><tit")); err == nil || v.Met {
		t.Errorf("got %+v", v)
	}
}

func TestATrialsYesIsToldByTheNextCheckWithoutACall(t *testing.T) {
	a := newAsker(t)
	a.options.Trial = true
	a.expect(output(announcement), true, 2)
	a.expect(output(announcement), true, 0)
	held := a.baseline

	a.options.Trial = false
	if v, _ := a.expect(output(announcement), true, 0); v.Evidence != announcement+youAsked || ModelCalls(v.Baseline) != 2 {
		t.Errorf("got %+v", v)
	}
	a.expect(output(announcement), false, 0)

	a.baseline = held
	a.expect(output("Changed since.\n"+announcement), true, 2)
	a.baseline = held
	a.expect(output("Taken down."), false, 1)
}

func TestAskSpendsNoCallOnAPageThatStandsInForAnother(t *testing.T) {
	a := newAsker(t)
	for _, page := range []string{"<h1>Down for maintenance</h1><p>" + announcement, "<div id=root>Loading…</div><script></script>"} {
		if v, err := a.check(htmlPage(page)); err == nil || len(a.Calls()) > 0 {
			t.Errorf("%s: got %+v", page, v)
		}
	}
}

func TestAskWithoutAModelIsAnErrorEvenOnAnUnchangedPage(t *testing.T) {
	a := newAsker(t)
	v, _ := a.expect(htmlPage("<p>Nothing yet"), false, 1)
	if _, stands := a.question.Standing(v, v.Baseline); stands {
		t.Error("the answer would be used again")
	}
	a.options.Model = nil
	if next, err := a.check(htmlPage("<p>Nothing yet")); !errors.Is(err, model.ErrUnavailable) || next.Baseline != v.Baseline {
		t.Errorf("got %+v, %v", next, err)
	}
}

func TestNoProofIsLeftOutOfALongMessage(t *testing.T) {
	var proofs []model.Proof
	for i := range 10 {
		proofs = append(proofs, model.Proof{Sentence: fmt.Sprint("Proof ", i, strings.Repeat(" é", 200)), Link: "https://example.com/"})
	}
	if text := listProofs(proofs, "Is it?"); utf8.RuneCountInString(text) > maxEvidence || strings.Count(text, "Proof ") != 10 {
		t.Errorf("got %s", text)
	}
}

func TestAnOpenQuestionGetsAdvice(t *testing.T) {
	for words, want := range map[string]int{"When is the event?": 1, "Is it known when the event is?": 0, "Whole tour announced?": 0} {
		if got := asking("ask", words).Advice(); len(got) != want {
			t.Errorf("%s: got %q", words, got)
		}
	}
}

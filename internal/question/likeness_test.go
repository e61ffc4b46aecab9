package question_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"apollobar/internal/fake/pdftest"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
)

func TestAWebPageInPlaceOfAFileIsUnsure(t *testing.T) {
	type served struct{ kind, body string }
	var now served
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", now.kind)
		_, _ = io.WriteString(w, now.body)
	}))
	defer site.Close()
	data := served{"application/json", `{"tickets": "sold out"}`}
	pdf := served{"application/pdf", pdftest.Of("Tickets are sold out")}
	page := served{"text/html", "<title>Council</title><h1>Our new library</h1><p>All of our papers are now kept there, by year."}
	for name, c := range map[string]struct {
		before, after served
		key, value    string
		unsure        bool
	}{
		"for data":         {data, page, "lacks", "sold out", true},
		"for a PDF":        {pdf, page, "changes", "true", true},
		"for a bare line":  {served{"text/plain", "Opening in May"}, page, "changes", "true", false},
		"with the words":   {data, page, "contains", "library", false},
		"a PDF for a page": {page, pdf, "changes", "true", false},
	} {
		w, err := watch.NewDraft("id", "a", "url", site.URL+"/file", "timeout", "5m", c.key, c.value).Watch(time.UTC)
		if err != nil {
			t.Fatal(err)
		}
		now = c.before
		first := checkOnce(t, w, question.Memory{})
		now = c.after
		r := checkOnce(t, w, first.Memory)
		if unsure := r.Failure != nil && r.Failure.Class == question.Unsure; first.Failure != nil || unsure != c.unsure || r.Met == c.unsure {
			t.Errorf("%s: got %v, and then %+v, %v", name, first.Failure, r, r.Failure)
		}
	}
}

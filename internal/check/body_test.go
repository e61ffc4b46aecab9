package check

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
)

func echoRequest(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Etag", `"same"`)
	if r.Header.Get("If-None-Match") != "" {
		w.WriteHeader(http.StatusPreconditionFailed)
	}
	fmt.Fprintf(w, "Got %s|%s|%s.", r.Method, r.Header.Get("Content-Type"), body)
}

func sending(address string, pairs ...string) watch.Watch {
	w := urlWatch(address, "contains", "")
	w.Question = asking(append([]string{"url", address, "contains", "Got"}, pairs...)...)
	return w
}

func TestABodyIsSentAsWhatItIs(t *testing.T) {
	t.Setenv("TOKEN", `s3cr"&t`)
	const form = "application/x-www-form-urlencoded"
	var last string
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		last = fmt.Sprintf("%s|%s|%s", r.Method, r.Header.Get("Content-Type"), body)
		fmt.Fprint(w, "Got ", last)
	})
	for want, pairs := range map[string][]string{
		"POST|" + form + "|a=1&b=é":                 {"body", "a=1&b=é"},
		"POST|application/json| {\"a\": [1]}\n":     {"body", " {\"a\": [1]}\n"},
		"PUT|text/csv|[1]":                          {"body", "[1]", "method", "put", "headers", "content-type: text/csv"},
		"POST||":                                    {"method", "POST"},
		"POST|" + form + "|k=s3cr%22%26t":           {"body", "k=${env:TOKEN}"},
		`POST|application/json|["s3cr\"\u0026t",1]`: {"body", `["${env:TOKEN}",1]`},
	} {
		w := sending(s.URL, pairs...)
		if i := len(pairs) - 2; pairs[i] == "headers" {
			w.SetList("headers", pairs[i+1:])
		}
		r := checkOnce(t, w)
		if expect(t, r, met); last != want {
			t.Errorf("got %q, want %q", last, want)
		}
		expectNoSecret(t, r)
	}
}

func TestTwoBodiesShareNoFetchAndNoAnswer(t *testing.T) {
	s := newSite(t, echoRequest)
	watches := []watch.Watch{sending(s.URL), sending(s.URL, "body", "a=1"), sending(s.URL, "body", "a=2"), sending(s.URL, "body", "a=2", "method", "PUT")}
	jobs, questions := []Job{{Watch: watches[1]}}, map[string]bool{}
	for _, w := range watches {
		jobs, questions[w.Fingerprint()] = append(jobs, Job{Watch: w}), true
	}
	for i, result := range start(t, New("1"), jobs...) {
		expect(t, await(t, result), met, "|"+jobs[i].Watch.Get("body")+".")
	}
	if got := len(s.drain()); got != len(watches) || len(questions) != len(watches) {
		t.Errorf("%d watches are %d questions, and made %d requests", len(watches), len(questions), got)
	}

	w := track(t, urlWatch(s.URL, "contains", "a=2"))
	w.watch.Set("body", "a=1")
	expect(t, w.check(), notYet)
	expect(t, w.check(), notYet)
	w.watch.Set("body", "a=2")
	expect(t, w.check(), met)
}

func TestABodyFollowsNoRedirectToAnotherHost(t *testing.T) {
	other := newSite(t, echoRequest)
	s := newSite(t, nil)
	for status, keepsBody := range map[int]bool{301: true, 302: false, 303: false, 307: true, 308: true} {
		s.serve(routes{"/near": reply(status, "", "Location", "/end"), "/far": reply(status, "", "Location", other.URL), "/end": echoRequest}.handle)
		near, far := checkOnce(t, sending(s.URL+"/near", "body", "[1]")), checkOnce(t, sending(s.URL+"/far", "body", "[1]"))
		if !keepsBody {
			expect(t, near, met, "GET||.")
			expect(t, far, met, "GET||.")
		} else if expect(t, near, met, "POST|application/json|[1]."); len(other.drain()) > 0 {
			t.Errorf("a %d was followed to another host", status)
		} else {
			expect(t, far, "redirects", "body and method are not sent")
		}
		other.drain()
	}
}

func TestRequestsThatCannotBeMade(t *testing.T) {
	for want, pairs := range map[string][]string{
		"leave out render or body":   {"render", "true", "body", "a=1"},
		"leave out render or method": {"render", "true", "method", "POST"},
		"no HTTP method":             {"method", "PSOT"},
		"HEAD gives no text":         {"method", "head"},
	} {
		_, mistake := new(question.Parser).Parse(setting.ValuesOf(append(pairs, "url", "http://localhost/", "contains", "x")...))
		if mistake == nil || !strings.Contains(mistake.Text(), want) {
			t.Errorf("%q: got %v, want %q", pairs, mistake, want)
		}
	}
}

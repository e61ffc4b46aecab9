package notifiers

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

func pushoverRig(t *testing.T, b behaviour) rig {
	address, delivered := serveAs(t, b, func(body []byte) (string, error) {
		form, err := url.ParseQuery(string(body))
		title, message, link := form.Get("title"), form.Get("message"), form.Get("url")
		if err != nil || form.Get("token") != "a"+private || form.Get("user") != "u"+private || form.Has("html") ||
			message == "" || characters(message) > 1024 || characters(title) > 250 || characters(link) > 512 {
			return "", errors.New("not a message that Pushover takes")
		}
		return lines(title, message, link), nil
	})
	return rig{&pushover{Token: "a" + private, User: "u" + private, URL: address}, delivered, http.StatusServiceUnavailable}
}

// answering is a server that always gives the same answer.
func answering(t *testing.T, status int, body string) (address string, requests func() []received) {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

func TestPushoverAnswers(t *testing.T) {
	for body, want := range map[string]Result{
		`{"status":1,"request":"r"}`: {Outcome: Sent, RC: 200, Proof: Verified},
		`ok`:                         {Outcome: Sent, RC: 200, Proof: Accepted},
		`{"info":"no active devices to send to","status":1,"request":"r"}`: {Outcome: Failed, RC: 200, Error: "no active device"},
		`{"status":0}`: {Outcome: Failed, RC: 200, Error: "did not take"},
		`{"status":0,"token":"invalid","errors":["application token is invalid"]}`: {Outcome: Failed, RC: 400, Error: "application token; copy"},
		`{"status":0,"user":"invalid","errors":["user identifier is invalid"]}`:    {Outcome: Failed, RC: 400, Error: "user key"},
		`{"status":0,"errors":["over the limit"]}`:                                 {Outcome: Failed, RC: 429, Error: "monthly quota", RetryAfter: time.Hour},
		`{"status":0,"errors":["late"]}`:                                           {Outcome: Unknown, RC: 504, Error: "check whether"},
	} {
		address, _ := answering(t, want.RC, body)
		expect(t, (&pushover{Token: "a1", User: "u1", URL: address}).Send(t.Context(), news()), want)
	}
}

func TestPushoverRequest(t *testing.T) {
	address, requests := answering(t, 200, `{"status":1}`)
	m := news()
	m.Link += strings.Repeat("x", pushoverLinkLimit)
	(&pushover{Token: "a1", User: "u1", URL: address, Priority: "emergency"}).Send(t.Context(), m)
	got := requests()[0]
	form, _ := url.ParseQuery(string(got.body))
	if got.URL.Path != "/"+private+"/1/messages.json" || form.Get("priority") != "2" || !form.Has("retry") || !form.Has("expire") {
		t.Errorf("got %s with %s", got.URL, got.body)
	}
	if form.Has("url") || form.Get("message") != m.details() {
		t.Errorf("a link too long for its field is not in the message: %s", got.body)
	}
}

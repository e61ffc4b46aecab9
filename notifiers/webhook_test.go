package notifiers

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

// readers say what each service would show of a body, or why it would not.
var readers = map[string]func(body []byte) (string, error){
	formatJSON: func(body []byte) (string, error) {
		var m Message
		err := json.Unmarshal(body, &m)
		return m.text(), errors.Join(err, withinLimit(string(body)))
	},
	formatSlack: func(body []byte) (string, error) {
		m := struct {
			Text   string
			Mrkdwn bool
		}{Mrkdwn: true}
		if err := json.Unmarshal(body, &m); err != nil || m.Text == "" || m.Mrkdwn || strings.ContainsAny(m.Text, "<>") {
			return "", errors.New("invalid_payload, or live markup")
		}
		return html.UnescapeString(m.Text), withinLimit(m.Text)
	},
	formatDiscord: func(body []byte) (string, error) {
		var m struct{ Content string }
		if err := json.Unmarshal(body, &m); err != nil || m.Content == "" || !strings.Contains(string(body), `"allowed_mentions":{"parse":[]}`) {
			return "", errors.New("an empty message, or live mentions")
		}
		return regexp.MustCompile(`\\([^0-9A-Za-z\s])|[*~|\x60]`).ReplaceAllString(m.Content, "$1"), withinLimit(m.Content)
	},
}

func withinLimit(text string) error {
	if len(utf16.Encode([]rune(text))) > 2000 {
		return errors.New("over 2000 characters")
	}
	return nil
}

func webhookRig(format string) func(*testing.T, behaviour) rig {
	return func(t *testing.T, b behaviour) rig {
		address, delivered := serveAs(t, b, readers[format])
		return rig{&webhook{URL: address, Format: format}, delivered, http.StatusServiceUnavailable}
	}
}

func TestWebhookRequest(t *testing.T) {
	address, requests := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	channel := webhook{
		URL:     strings.Replace(address, "//", "//me:pw@", 1) + "?b=%20&a=1",
		Headers: http.Header{"x-api-key": {"abc"}, "content-type": {"application/vnd.news+json"}, "host": {"hooks.localhost"}},
	}
	expect(t, channel.Send(t.Context(), news()), Result{Outcome: Sent, RC: 204, Proof: Accepted})

	r := requests()[0]
	got := fmt.Sprintln(r.Method, r.Host, r.RequestURI, r.Header["Idempotency-Key"], r.Header["X-Api-Key"], r.Header["Content-Type"], r.Header["Authorization"])
	if want := "POST hooks.localhost /" + private + "?b=%20&a=1 [k-1] [abc] [application/vnd.news+json] [Basic bWU6cHc=]\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if string(r.body) != newsJSON {
		t.Errorf("the body is %s", r.body)
	}
}

func TestDiscordConfirms(t *testing.T) {
	address, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("wait") == "true" {
			fmt.Fprint(w, `{"id":"1234"}`)
		}
	})
	expect(t, (&webhook{URL: address + "?thread_id=7", Format: "Discord"}).Send(t.Context(), news()), Result{Outcome: Sent, RC: 200, Proof: Verified})
	if got := requests()[0].URL.RawQuery; got != "thread_id=7&wait=true" {
		t.Errorf("the query is %s", got)
	}
}

func TestDiscordTextIsEscapedOnlyWhereItMustBe(t *testing.T) {
	for text, want := range map[string]string{
		"-5 [shop] (maybe) a_b #2 \\ @everyone": "-5 [shop] (maybe) a_b #2 \\ @everyone",
		"http://localhost/_a_~b*":               "http://localhost/_a_~b*",
		"[bank](http://localhost/x)":            `[bank\]\(http://localhost/x)`,
		"_a_ __b__ ||c||":                       `\_a\_ \_\_b\_\_ \|\|c\|\|`,
		"# a\n- b\n> c":                         "\\# a\n\\- b\n\\> c",
	} {
		if got := discordText(Message{Title: text}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDiscordsWaitIsReadInTheUnitOfItsAddress(t *testing.T) {
	for _, c := range []struct{ format, path, header, body, resetAfter string }{
		{formatDiscord, "/api/webhooks/1/t", "43000", "43000", ""},
		{formatDiscord, "/api/webhooks/1/t", "43000", "43", ""},
		{formatDiscord, "/api/webhooks/1/t", "", "43000", ""},
		{formatDiscord, "/api/webhooks/1/t", "43", "43", "43"},
		{formatDiscord, "/api/v6/webhooks/1/t", "43000", "43000", ""},
		{formatDiscord, "/relay", "43000", "43000", ""},
		{formatSlack, "/api/webhooks/1/t/slack", "43000", "43000", ""},
		{formatDiscord, "/api/v10/webhooks/1/t", "43", "42.5", ""},
		{formatJSON, "/api/webhooks/news", "43", "43", ""},
	} {
		address, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", c.header)
			w.Header().Set("X-RateLimit-Reset-After", c.resetAfter)
			w.WriteHeader(http.StatusTooManyRequests)
			fmt.Fprintf(w, `{"message": "You are being rate limited.", "retry_after": %s}`, c.body)
		})
		if got := (&webhook{URL: address + c.path, Format: c.format}).Send(t.Context(), news()); got.RetryAfter != 43*time.Second {
			t.Errorf("%+v: waits %v", c, got.RetryAfter)
		}
	}
}

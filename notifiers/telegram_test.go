package notifiers

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"
)

func telegramRig(t *testing.T, b behaviour) rig {
	address, delivered := serveAs(t, b, func(body []byte) (string, error) {
		var m telegramMessage
		decoder := json.NewDecoder(strings.NewReader(string(body)))
		decoder.DisallowUnknownFields() // such as parse_mode
		if decoder.Decode(&m) != nil || m.Chat != "-42" || m.Text == "" || characters(m.Text) > 4096 || !m.Preview.Disabled {
			return "", errors.New("not a plain message that Telegram takes")
		}
		return m.Text, nil
	})
	return rig{&telegram{Token: "1:" + private, Chat: "-42", URL: strings.TrimSuffix(address, private)}, delivered, http.StatusServiceUnavailable}
}

func TestTelegramAnswers(t *testing.T) {
	for body, want := range map[string]Result{
		`{"ok":true,"result":{"message_id":1}}`:                       {Outcome: Sent, RC: 200, Proof: Verified},
		`{"ok":false}`:                                                {Outcome: Failed, RC: 200, Error: "did not take"},
		`{"ok":false,"description":"Unauthorized"}`:                   {Outcome: Failed, RC: 401, Error: "@BotFather"},
		`{"ok":false,"description":"Bad Request: chat not found"}`:    {Outcome: Failed, RC: 400, Error: "press Start"},
		`{"ok":false,"description":"Forbidden: bot was blocked"}`:     {Outcome: Failed, RC: 403, Error: "press Start"},
		`{"ok":false,"description":"Bad Request: no rights to send"}`: {Outcome: Failed, RC: 400, Error: "(Bad Request: no rights to send)"},
		`{"ok":false,"parameters":{"migrate_to_chat_id":-100123}}`:    {Outcome: Failed, RC: 400, Error: "chat to -100123"},
		`{"ok":false,"parameters":{"retry_after":35}}`:                {Outcome: Failed, RC: 429, Error: "wait", RetryAfter: 35 * time.Second},
	} {
		address, requests := answering(t, want.RC, body)
		expect(t, (&telegram{Token: "1:abc", Chat: "42", URL: address}).Send(t.Context(), news()), want)
		if got := requests()[0].URL.Path; got != "/"+private+"/bot1:abc/sendMessage" {
			t.Errorf("posted to %s", got)
		}
	}
}

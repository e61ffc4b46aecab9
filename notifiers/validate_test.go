package notifiers

import (
	"net/http"
	"strings"
	"testing"
)

func TestValidateNamesTheCauseAndNoSecret(t *testing.T) {
	const address = "https://localhost/" + private
	for _, test := range []struct {
		channel Notifier
		want    string
	}{
		{&command{Run: " "}, "run is missing"},
		{&imessage{}, "to is missing"},
		{&imessage{To: "(555) 555-0123"}, "country code"},
		{&imessage{To: recipient + ", me@example.com"}, "more than one"},
		{&things{List: strings.Repeat("x", 4001)}, "list is over Things' limit of 4000"},
		{&ntfy{}, "url is missing"},
		{&ntfy{URL: "ntfy.sh/" + private}, "not an http or https"},
		{&ntfy{URL: "https://localhost/"}, "topic"},
		{&ntfy{URL: address + ".é"}, "topic"},
		{&ntfy{URL: address + strings.Repeat("x", 64)}, "topic"},
		{&ntfy{URL: address, Token: "Bearer " + private}, "token alone"},
		{&ntfy{URL: address, Priority: "0"}, "min, low, default, high, max, or 1 to 5"},
		{&email{Server: "localhost"}, "to is missing"},
		{&email{To: "a@example.com, b@example.com"}, "not one email address"},
		{&email{To: "a@example.com\r\nBcc: b@example.com"}, "not one email address"},
		{&email{To: "a@example.com", From: "me"}, "from is not"},
		{&email{To: "a@example.com", User: "me"}, "no password"},
		{&email{To: "a@example.com"}, "server is missing"},
		{&email{To: "a@example.com", Server: "smtp://me:" + private + "@localhost"}, "not a host and a port"},
		{&email{To: "a@example.com", Server: "localhost:70000"}, "not a host and a port"},
		{&pushover{Token: private}, "user is missing"},
		{&pushover{User: private}, "token is missing"},
		{&pushover{User: "u", Token: private, Priority: "3"}, "-2 to 2"},
		{&telegram{Token: "https://localhost/bot" + private, Chat: "1"}, "token alone"},
		{&telegram{Token: private}, "chat is missing"},
		{&telegram{Token: private, Chat: "+15555550123"}, "not a chat's id"},
		{&webhook{URL: "ftp://localhost/" + private}, "not an http or https"},
		{&webhook{URL: address + "%zz"}, "not an http or https"},
		{&webhook{URL: address, Format: "teams"}, "json, slack or discord"},
		{&webhook{URL: address, Headers: http.Header{"Bearer " + private: {""}}}, "Name: value"},
		{&webhook{URL: address, Headers: http.Header{"X-Key": {private + "\r\nX: y"}}}, "X-Key has a line break"},
	} {
		err := test.channel.Validate()
		if err == nil {
			t.Errorf("%+v is valid", test.channel)
		} else if text := err.Error(); !strings.Contains(text, test.want) || !strings.Contains(text, "; ") || strings.Contains(text, private) {
			t.Errorf("got %q, want %q, a cure and no secret", text, test.want)
		}
	}
}

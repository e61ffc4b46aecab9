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

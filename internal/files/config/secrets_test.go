package config

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"apollobar/internal/files/setting"
	"apollobar/notifiers"
)

func TestEverySettingMayBeAReference(t *testing.T) {
	for _, typ := range notifiers.Types() {
		notifier, _ := notifiers.New(typ)
		pairs := []string{"type: " + typ}
		for _, field := range setting.Fields(notifier) {
			if field.Name == "headers" {
				pairs = append(pairs, "headers: {Authorization: Bearer ${secret:a}}")
			} else {
				pairs = append(pairs, field.Name+": ${secret:a}")
			}
		}
		entry := strings.Join(pairs, ", ")
		if _, err := parse("channels:\n  b: {" + entry + "}").Channel("b"); err != nil {
			t.Errorf("%s: %v", entry, err)
		}
	}
}

func TestAChannelLooksItsSecretsUpAtEachSend(t *testing.T) {
	got := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		said := fmt.Sprint(r.URL.Path, " ", r.Header.Get("X-Key"))
		got <- said
		http.Error(w, said, http.StatusForbidden)
	}))
	defer server.Close()
	channel, _ := parse(`channels: {b: {type: webhook, url: "${env:HOOK}", headers: {X-Key: "${env:KEY}"}}}`).Channel("b")
	for _, value := range []string{"s3cret-1", "s3cret-2"} {
		t.Setenv("HOOK", server.URL+"/"+value)
		t.Setenv("KEY", value)
		result := channel.Send(t.Context(), notifiers.Message{})
		if said := <-got; said != "/"+value+" "+value || result.RC != http.StatusForbidden || strings.Contains(result.Error, "s3cret") {
			t.Errorf("the server got %q, and the result is %+v", said, result)
		}
	}
	for value, want := range map[string]string{"": "the variable HOOK is not set", "s3cret-3": "url is not an http"} {
		t.Setenv("HOOK", value)
		if result := channel.Send(t.Context(), notifiers.Message{}); result.Outcome != notifiers.Failed || !strings.Contains(result.Error, want) {
			t.Errorf("got %+v, want %q", result, want)
		}
	}
}

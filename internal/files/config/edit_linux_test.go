package config

import (
	"errors"
	"strings"
	"testing"

	"apollobar/internal/fake/secrettest"
	"apollobar/internal/secret"
)

func TestTypedSecretsGoToTheKeychain(t *testing.T) {
	keychain := secrettest.Use(t)
	if err := secret.Set(t.Context(), "mine", "s3cret-0"); err != nil {
		t.Fatal(err)
	}
	file := "channels:\n  own: {type: webhook, url: \"${secret:mine}\"}\n"
	step := func(change func(*Editor) error, wantSecrets int, wantResolved string) {
		t.Helper()
		var err error
		if file, err = edited(t, file, change); err != nil || strings.Contains(file, "s3cret") || keychain.Count() != wantSecrets {
			t.Fatalf("got %v and %d secrets, with\n%s", err, keychain.Count(), file)
		}
		if channel, err := parse(file).Channel("hook"); err == nil {
			channel.Notifier, err = channel.Resolve(t.Context(), new(secret.Values))
			if values := channel.Entry().Values; err != nil || values["url"]+" "+values["headers"] != wantResolved {
				t.Fatalf("got %q, %v", values, err)
			}
		}
	}
	step(put(t, "hook", "webhook", "url=https://one.example/s3cret?a=%2F", "headers=a: s3cret: 1\r\n\r\nB: s3cret-2"), 4, "https://one.example/s3cret?a=%2F A: s3cret: 1\nB: s3cret-2")
	step(put(t, "hook", "", "format=slack", "url=https://one.example/s3cret-3"), 4, "https://one.example/s3cret-3 A: s3cret: 1\nB: s3cret-2")
	step(put(t, "hook", "", "url=https://two.example/s3cret-4"), 2, "https://two.example/s3cret-4 ")

	// A change that is not saved leaves the keychain as it was.
	_, _ = edited(t, file, func(ed *Editor) error {
		return errors.Join(put(t, "hook", "", "url=https://three.example/")(ed), errors.New("the disk is full"))
	})
	step(put(t, "hook", ""), 2, "https://two.example/s3cret-4 ")

	step(remove("hook"), 1, "")
	step(remove("own"), 1, "") // the person's own secret is theirs to delete

	keychain.Lock()
	if after, err := edited(t, file, put(t, "hook", "webhook", "url=https://one.example/s3cret")); after != file || err == nil || !strings.Contains(err.Error(), "unlock") {
		t.Errorf("with the keychain locked: %v, and %s", err, after)
	}
}

func TestWithNoKeychainASecretGoesInTheFile(t *testing.T) {
	secrettest.None(t)
	file, err := edited(t, "", put(t, "chat", "telegram", "token=1:s3cret", "chat=-42"))
	channel, _ := parse(file).Channel("chat")
	if want := "channels:\n  chat: {type: telegram, token: \"1:s3cret\", chat: \"-42\"}\n"; file != want || !channel.Entry().InClear() {
		t.Errorf("got %q, %v", file, err)
	}
}

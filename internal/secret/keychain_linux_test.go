package secret

import (
	"errors"
	"strings"
	"testing"

	"apollobar/internal/fake/secrettest"
)

func TestKeychain(t *testing.T) {
	keychain := secrettest.Use(t)
	ctx := t.Context()
	for _, want := range []string{"first", `it's "é" $HOME`, strings.Repeat("x", MaxBytes)} {
		if err := Set(ctx, "gh", want); err != nil {
			t.Fatal(err)
		}
		if got, err := new(Values).Text(ctx, "Bearer ${secret:gh}"); got != "Bearer "+want || keychain.Count() != 1 {
			t.Errorf("got %q, %v, and %d secrets", got, err, keychain.Count())
		}
	}
	if err := Remove(ctx, "gh"); err != nil {
		t.Fatal(err)
	}
	_, err := new(Values).Text(ctx, "${secret:gh}")
	expectProblem(t, err, "there is no secret named gh; store it with: apollo-watch secret set gh")
	expectProblem(t, Remove(ctx, "gh"), "there is no secret named gh; check")
}

func TestLockedKeychain(t *testing.T) {
	keychain := secrettest.Use(t)
	if err := Set(t.Context(), "gh", value); err != nil {
		t.Fatal(err)
	}
	keychain.Lock()
	_, err := new(Values).Text(t.Context(), "${secret:gh}")
	expectProblem(t, err, "unlock it")
	expectProblem(t, Set(t.Context(), "other", value), "unlock it")
}

func TestNoKeychain(t *testing.T) {
	secrettest.None(t)
	_, err := new(Values).Text(t.Context(), "${secret:gh}")
	if expectProblem(t, err, "no keychain here to hold the secret gh"); !errors.Is(Set(t.Context(), "gh", value), ErrNoKeychain) {
		t.Error("Set does not say that there is no keychain")
	}
}

func TestSetRefuses(t *testing.T) {
	secrettest.None(t)
	for _, c := range [][3]string{
		{"gh", "", "empty"}, {"gh", value + "\nmore", "one line"}, {"gh", strings.Repeat("x", MaxBytes+1), "limit of 2800"}, {value, "x", "name"},
	} {
		expectProblem(t, Set(t.Context(), c[0], c[1]), c[2])
	}
}

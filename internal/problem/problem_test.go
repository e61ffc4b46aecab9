package problem

import "testing"

func TestCureIsWordedInEachFrontEndsTerms(t *testing.T) {
	p := New("empty", "the page says %q", "a; {until}").WithCure("set {render: true}, or change {select}")
	if got, want := p.Error(), `the page says "a; {until}"; set render: true, or change select`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	flags := func(key, _ string) string { return "--" + key }
	if got, want := p.CureIn(flags), "set --render, or change --select"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

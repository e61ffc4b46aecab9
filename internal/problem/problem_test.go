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

func TestErrorfCutsOnlyItsFormat(t *testing.T) {
	p := Errorf("exit 2", "it said %q; raise {timeout} to %d", "a; b", 5)
	if p.Cause != `it said "a; b"` || p.Cure != "raise {timeout} to 5" {
		t.Errorf("got %#v", p)
	}
}

package question

import (
	"strings"
	"testing"
)

func TestEachPieceHasThePagesTitleAndItsHeading(t *testing.T) {
	page := func(last string) string {
		return "<title>Desk lamp</title><h1>Desk lamp</h1><h2>Details</h2><p>Brass<h2>Others bought</h2><h3>A \"kettle\"</h3><pre>" +
			numberedLines(60, "line") + "</pre><p>" + last
	}
	a := newAsker(t)
	if _, err := a.check(htmlPage(page("Soon."))); err != nil {
		t.Fatal(err)
	}
	a.Calls()
	v, calls := a.expect(htmlPage(page(announcement)), true, 2)
	for _, call := range calls {
		if want := `<excerpt page="Desk lamp" under="Desk lamp > Others bought > A 'kettle'">`; !strings.HasPrefix(call.Text, want) {
			t.Errorf("the model got %q", call.Text)
		}
	}
	if !strings.Contains(v.Evidence, "Is there a date?") {
		t.Errorf("the message is %q", v.Evidence)
	}
}

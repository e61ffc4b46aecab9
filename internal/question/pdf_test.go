package question

import (
	"fmt"
	"testing"

	"apollobar/internal/document"
	"apollobar/internal/document/pdf"
	"apollobar/internal/fake/pdftest"
)

func pdfOf(created string, pages ...pdftest.Page) document.Raw {
	return served("application/pdf", pdftest.File{Created: created, Pages: pages}.String())
}

func pdfSaying(text string) document.Raw { return pdfOf("20270101", pdftest.Page{Text: text}) }

func TestAPDFIsADocumentLikeAnyOther(t *testing.T) {
	list := pdfSaying("Price list\nAdults $12\nChildren $5\nThe sauna is avail-\nable to well-\nknown guests\nApp version 3.10")
	scan, cut := pdfOf("", pdftest.Page{Picture: "dots"}), list
	cut.Body = cut.Body[:len(cut.Body)-100]
	try(t, map[string]example{
		"contains":          {contains("children $5"), list, met, "Children $5"},
		"a broken word":     {contains("available to well-known guests"), list, met, ""},
		"lacks":             {lacks("sold out"), list, met, "Price list"},
		"matches":           {matches(`^Adults \$\d+$`), list, met, ""},
		"below":             {below(13).keeping("adults"), list, met, "12 is below 13"},
		"several numbers":   {below(10), list, causeAmbiguous, "keep_lines"},
		"newer_than":        {asking("newer_than", "3.9").keeping("version"), list, met, "3.10"},
		"a selector":        {contains("Adults").in("#price"), list, document.NoMatch, "keep_lines"},
		"ignore":            {contains("Adults").without("nav"), list, met, ""},
		"under any type":    {contains("Adults"), served("application/octet-stream", string(list.Body)), met, ""},
		"after a warning":   {contains("Adults"), served("application/pdf", "Notice: old call\n"+string(list.Body)), met, ""},
		"from a command":    {contains("Adults"), output(string(list.Body)), met, ""},
		"a scan":            {lacks("Adults"), scan, "not text", "a scan"},
		"cut off":           {lacks("Seniors"), cut, pdf.Unreadable, "breaks off"},
		"only talk of PDFs": {contains("header"), served("text/plain", "Its header is %PDF-1.7"), met, ""},
	})
	follow(t, newItem, step{pdfSaying("Notices\nRoad works"), notYet, "2 items"}, step{pdfSaying("Notices\nMarket day\nRoad works"), met, "Market day"})
	follow(t, newItem.and(below(10).clauses...), step{pdfSaying("Chair $30\nLamp $8"), notYet, ""}, step{pdfSaying("Chair $30\nDesk $90\nLamp $8"), notYet, ""},
		step{pdfSaying("Chair $9\nDesk $90\nLamp $8"), met, "Chair $9"})
	follow(t, asking("drops", "").keeping("chair"), step{pdfSaying("Chair $30\nLamp $8"), notYet, ""}, step{pdfSaying("Chair $25\nLamp $8"), met, "25"})
	if err := document.Screen(t.Context(), cut); err != nil {
		t.Errorf("the start of a PDF, which is all that exists reads, gave %v", err)
	}
}

func TestChangeOfAPDF(t *testing.T) {
	monday, tuesday := pdftest.Page{Text: "Closed on Monday"}, pdftest.Page{Text: "Closed on Tuesday"}
	soup, fish := pdftest.Page{Picture: "soup"}, pdftest.Page{Picture: "fish"}
	follow(t, changes, step{pdfOf("20270101", monday), notYet, "sets the baseline"}, step{pdfOf("20270102", monday), notYet, "has not changed"},
		step{pdfOf("20270103", tuesday), met, "- Closed on Monday\n+ Closed on Tuesday"},
		step{pdfOf("20270104", tuesday, soup), met, "scanned"}, step{pdfOf("20270105", tuesday, soup), notYet, ""}, step{pdfOf("20270106", tuesday, fish), met, "scanned"},
		step{pdfOf("20270107", soup), met, "with no text"}, step{pdfOf("20270107", soup), notYet, "with no text"}, step{pdfOf("20270107", fish), met, "The file has changed"},
		step{pdfOf("20270108", monday), met, "It now reads:\n+ Closed on Monday"})
	follow(t, changes.keeping("closed"), step{pdfOf("", monday, soup), notYet, ""}, step{pdfOf("", monday, fish), notYet, ""})
}

func TestABaselineOfAPDFsBytesNeitherMakesNewsNorLosesAny(t *testing.T) {
	before := pdfSaying("Closed on Monday")
	stored := Baseline{Digest: digest(string(before.Body)), Text: fmt.Sprintf("a file of %d bytes", len(before.Body))}
	same, got, said := ask(t, changes, before, stored)
	if got != notYet || same.Baseline.Text != "Closed on Monday" {
		t.Errorf("the same file gave %s, %q, and the baseline %+v", got, said, same.Baseline)
	}
	if _, got, said := ask(t, changes, pdfSaying("Closed on Tuesday"), stored); got != met {
		t.Errorf("another file gave %s, %q", got, said)
	}
}

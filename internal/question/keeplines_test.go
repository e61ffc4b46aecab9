package question

import (
	"strings"
	"testing"

	"apollobar/internal/document"
)

func (q question) keeping(expression string) question { return q.with("keep_lines", expression) }

func TestKeepLinesReadsOnlyTheLinesThatMatch(t *testing.T) {
	prices := htmlPage(`<h1>Pool</h1><table><tr><td>Adult<td><s>$14</s> $12<tr><td>Child 2<td>500</table><p>Sauna: sold out<p>Lockers: $2`)
	try(t, map[string]example{
		"in a kept line":       {contains("sold out").keeping("^SAUNA"), prices, met, "Sauna"},
		"in another line":      {contains("sold out").keeping("lockers"), prices, notYet, ""},
		"in its own case":      {contains("sold out").keeping("(?-i)SAUNA"), prices, notYet, "no line"},
		"lacking from a line":  {lacks("sold out").keeping("lockers"), prices, met, "Lockers: $2"},
		"a number on a page":   {below(3).keeping("lockers"), prices, met, "2 is below 3"},
		"a row of a table":     {below(13).keeping("adult"), prices, met, "12 is below 13"},
		"cells stay apart":     {above(1000).keeping("child"), prices, notYet, ""},
		"a number in JSON":     {below(6).keeping("child"), jsonPage(`{"adult":12,"child":5}`), met, "5 is below 6"},
		"beside ignore_lines":  {contains("$2").keeping(`\$`).with("ignore_lines", "lockers"), prices, notYet, ""},
		"a member of JSON":     {contains("open").keeping("sauna"), jsonPage(`{"pool":"open","sauna":"shut"}`), notYet, "shut"},
		"a command's output":   {above(90).keeping("/data"), output("/home 20%\n/data 95%\n"), met, "95"},
		"not on an error page": {lacks("sold out").keeping("sauna"), htmlPage("<h1>Not found</h1>"), document.ErrorPage, ""},
		"not on a shell":       {lacks("sold out").keeping("sauna"), htmlPage("<p>Loading…<script src=app.js></script>"), document.NotLoaded, ""},
	})
}

func TestNoLineIsAnEmptyText(t *testing.T) {
	page := func(lines ...string) document.Raw { return htmlPage("<p>Our courses<p>" + strings.Join(lines, "<p>")) }
	follow(t, changes.keeping("pottery"), step{page("Yoga"), notYet, "no line matches"}, step{page("Chess"), notYet, ""},
		step{page("Chess", "Pottery on Mondays"), met, "+ Pottery on Mondays"}, step{page("Chess"), met, "- Pottery on Mondays"})
	follow(t, newItem.keeping("pottery"), step{page("Yoga"), notYet, ""}, step{page("Pottery I", "Chess"), met, "Pottery I"},
		step{page("Pottery II", "Pottery I"), met, "Pottery II"}, step{page("Pottery I"), notYet, ""})
}

func TestKeptLinesCountWhereverTheyAre(t *testing.T) {
	page := func(version string) document.Raw {
		return htmlPage("<main><h1>Manual</h1><p>" + strings.Repeat("How to use the program. ", 40) + "</main><footer><a href=/>Home</a><p>Version " + version + "</footer>")
	}
	follow(t, changes.keeping("version"), step{page("1.1"), notYet, "1.1"}, step{page("1.2"), met, "+ Version 1.2"})
}

package question

import (
	"strings"
	"testing"

	"apollobar/internal/document"
)

func TestAFailureInJSONIsNoAnswer(t *testing.T) {
	const graphQL = `{"data":null,"errors":[{"message":"rate limit"}]}`
	open, when := lacks("OPEN"), func(program string) question { return asking("when", program) }
	try(t, map[string]example{
		"errors and no data":   {open, jsonPage(graphQL), document.ErrorPage, "rate limit"},
		"errors and nulls":     {open, jsonPage(`{"data":{"pr":null},"errors":[{"type":"NOT_FOUND"}]}`), document.ErrorPage, ""},
		"not ok":               {open, jsonPage(`{"ok":false,"error":"x"}`), document.ErrorPage, ""},
		"no success":           {changes, jsonPage(`{"success":false,"message":"Try later","result":[]}`), document.ErrorPage, ""},
		"a complaint":          {open, jsonPage(`{"message":"API rate limit exceeded"}`), document.ErrorPage, ""},
		"a status":             {open, jsonPage(`{"status":503,"title":"Ausfall"}`), document.ErrorPage, ""},
		"with when":            {when(`.data.pr.state != "OPEN"`), jsonPage(graphQL), document.ErrorPage, ""},
		"with a default in jq": {open.jq(`.data.pr.state // "none"`), jsonPage(graphQL), document.ErrorPage, ""},

		"data beside errors": {open, jsonPage(`{"data":{"pr":{"state":"MERGED"}},"errors":[{"message":"deprecated"}]}`), met, ""},
		"no errors":          {open, jsonPage(`{"data":[],"errors":[]}`), met, ""},
		"a message":          {lacks("sold out"), jsonPage(`{"message":"Tickets on sale"}`), met, ""},
		"a check that fails": {lacks("true"), jsonPage(`{"ok":false}`), met, ""},
		"a job that failed":  {when(`.status != "running"`), jsonPage(`{"status":"failed","error":"tests"}`), met, ""},
		"a failure awaited":  {when(`.ok == false`), jsonPage(`{"ok":false,"error":"x"}`), met, ""},
		"one picked by jq":   {lacks("fine").jq(".message"), jsonPage(`{"message":"Service unavailable"}`), met, ""},
	})
}

func TestNullHasNoSize(t *testing.T) {
	when := func(program string) question { return asking("when", program) }
	flats := jsonPage(`[{"price":null},{"price":250}]`)
	try(t, map[string]example{
		"null":           {when(".price < 300"), jsonPage(`{"price":null}`), "no size", "null"},
		"missing":        {when("300 >= .price"), jsonPage(`{"name":"Lamp"}`), "no size", ""},
		"denied":         {when(".price > 300 | not"), jsonPage(`{}`), "no size", ""},
		"in a function":  {when(`def low: . < 300; select(.price | low) | "Cheap"`), jsonPage(`{}`), "no size", ""},
		"words":          {when(".price > 300"), jsonPage(`{"price":"on request"}`), "no size", "string"},
		"the only hope":  {when(".[] | select(.price < 200)"), flats, "no size", ""},
		"a number":       {when(".price < 300"), jsonPage(`{"price":250}`), met, ""},
		"dates":          {when(`.day <= "2027-03-01"`), jsonPage(`{"day":"2027-02-01"}`), met, ""},
		"a default":      {when("(.price // 999) < 300"), jsonPage(`{}`), notYet, ""},
		"tested first":   {when(".price != null and .price < 300"), jsonPage(`{}`), notYet, ""},
		"of no account":  {when(".price < 300 and .open"), jsonPage(`{"open":false}`), notYet, ""},
		"beside another": {when(`.[] | select(.price < 300) | "At \(.price)"`), flats, met, "gives \"At 250\"\nAt 250"},
	})
}

func TestUndeclaredTextIsUTF8(t *testing.T) {
	page := func(text string) document.Raw {
		return served("text/html", "<!--"+strings.Repeat(" ", 1100)+"--><p>"+text)
	}
	try(t, map[string]example{
		"a no-break space":   {lacks("sold out"), page("Sold\u00a0out"), notYet, "Sold out"},
		"gone":               {lacks("sold out"), page("In\u00a0stock"), met, ""},
		"a bad space":        {lacks("sold out"), page("Sold\xa0out"), "undecodable", "not UTF-8"},
		"bad letters":        {lacks("épuisé"), page("\xc9puis\xe9"), "undecodable", ""},
		"awaited":            {contains("в наличии"), page("\xe2 \xed\xe0\xeb\xe8\xf7\xe8\xe8"), "undecodable", ""},
		"a wrong header":     {lacks("épuisé"), htmlPage("<p>\xc9puis\xe9"), "undecodable", ""},
		"in plain text":      {lacks("売り切れ"), served("text/plain", "\x94\x84\x82\xe8\x90\xd8\x82\xea"), "undecodable", ""},
		"a bad byte far off": {lacks("нет в наличии"), page("Купить \xa9 2026"), met, ""},
		"declared":           {lacks("sold out"), served("text/html", "<body><meta charset=latin1><p>Sold\xa0out"), notYet, ""},
	})
	follow(t, changes, step{page("\xed\xe5\xf2"), notYet, ""}, step{page("\xe4\xe0!"), met, ""}, step{page("\xee\xea!"), met, ""})
}

func TestAMainPartThatOnlyHoldsAPlace(t *testing.T) {
	const skip = `<a href="#main">Skip to main content</a>`
	try(t, map[string]example{
		"dots":        {lacks("sold out"), htmlPage(skip + `<main id=main>...</main>`), document.NotLoaded, ""},
		"no main":     {lacks("sold out"), htmlPage(skip + `<div id=main>…</div>`), document.NotLoaded, ""},
		"loading":     {lacks("sold out"), htmlPage(skip + `<main>Loading…</main>`), document.NotLoaded, ""},
		"nothing":     {lacks("sold out"), htmlPage(skip + `<main></main><script src=a.js></script>`), document.NotLoaded, ""},
		"selected":    {lacks("sold out").in("p"), htmlPage(`<h1>Lamp</h1><p>• • •`), document.NotLoaded, ""},
		"one word":    {lacks("sold out"), htmlPage(skip + `<main>Open...</main>`), met, ""},
		"one sign":    {lacks("sold out"), htmlPage(skip + `<main>✅</main>`), met, ""},
		"a bare link": {lacks("sold out"), htmlPage(`<a href="#buy">Buy now</a><script src=a.js></script>`), met, ""},
	})
}

package question

import (
	"strings"
	"testing"

	"apollobar/internal/document"
)

func TestNoConditionReadsAChallenge(t *testing.T) {
	challenge := htmlPage(`<title>Just a moment...</title><p>Checking your browser</p>`)
	try(t, map[string]example{
		"lacks":     {lacks("Sold out"), challenge, document.Challenge, "render: true"},
		"selected":  {changes.in("p, h1"), challenge, document.Challenge, ""},
		"jq":        {above(1).jq(".n"), challenge, document.Challenge, ""},
		"from curl": {lacks("a"), output(`<!DOCTYPE html><title>Just a moment...</title>`), document.Challenge, ""},

		"a form's captcha":  {lacks("Sold out"), htmlPage(`<h1>Boots</h1><p>In stock<form><div class="g-recaptcha"></div></form>`), met, ""},
		"a command's words": {contains("denied"), output("Access denied\n"), met, ""},
		"JSON":              {contains("denied"), jsonPage(`"Access denied"`), met, ""},
	})
}

func TestErrorPageWithStatus200(t *testing.T) {
	for _, body := range []string{
		`<title>Shop</title><h1>We’re down for maintenance.</h1>`, `<title>404 Not Found</title><p>Try the search`,
		`<h1>404</h1><p>This page could not be found.`, `<h1>Seite nicht gefunden</h1>`, `<title>Sorry! Something went wrong!</title>`,
		`<h1>Error establishing a database connection</h1>`, `<b>Fatal error</b>: Uncaught exception`, `<h1>Welcome to nginx!</h1>`,
		`<nav>` + strings.Repeat("<a>Boots</a> ", 900) + `</nav><h1>Page not found</h1>`, `<div>Home Cart</div><h1>Page not found</h1>`,
	} {
		doc := htmlPage(body + `<p id=p>No server is available: 503`)
		for name, q := range map[string]question{
			"lacks": lacks("Sold out"), "changes": changes, "contains": contains("available"), "matches": matches(`avail\w+`), "above": above(9).in("#p"),
		} {
			try(t, map[string]example{name + " " + body[:20]: {q, doc, document.ErrorPage, ""}})
		}
		if !isOfClass(document.Screen(t.Context(), doc), document.ErrorPage) {
			t.Errorf("Screen missed %s", body)
		}
	}
	down := htmlPage(`<title>Shop</title><h1>We’re down for maintenance.</h1><p>Back soon`)
	try(t, map[string]example{
		"waiting for its end":   {lacks("maintenance"), down, notYet, ""},
		"waiting for its start": {contains("maintenance"), down, met, ""},
		"waiting for a word":    {contains("Welcome"), down, notYet, ""},
		"hidden heading":        {lacks("Sold out"), htmlPage(`<h1 hidden>Something went wrong</h1><p>In stock`), met, ""},
		"an article":            {lacks("Draft"), htmlPage(`<h1>404 Not Found</h1><p>` + strings.Repeat("What this status means. ", 30)), met, ""},
	})
}

func TestOtherWrongPages(t *testing.T) {
	form := htmlPage(`<title>Sign in | Shop</title><label>Password <input type=password></label>`)
	asked := form
	asked.URL = "https://shop.example/login"
	try(t, map[string]example{
		"sign-in form":       {lacks("Pending"), form, "sign-in page", "apollo-watch sign-in"},
		"form was asked for": {lacks("Closed"), asked, met, ""},
		"only a link":        {lacks("Sold out"), htmlPage(`<div><a>Sign in</a></div><p>In stock`), met, ""},
		"JSON error":         {lacks("Sold out"), jsonPage(`{"error":"rate limited","code":7}`), document.ErrorPage, "rate limited"},
		"a job's error":      {lacks("running"), jsonPage(`{"state":"failed","error":"no disk"}`), met, ""},
		"no error":           {lacks("Sold out"), jsonPage(`{"error":null,"message":"In stock"}`), met, ""},
		"cut JSON":           {lacks("Sold out"), jsonPage(`{"state":"Sold`), "not JSON", "breaks off"},
		"cut JSON changes":   {changes, jsonPage(`{"a":1,`), "not JSON", "breaks off"},
	})
}

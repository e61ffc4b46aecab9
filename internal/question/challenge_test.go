package question

import (
	"strings"
	"testing"

	"apollobar/internal/document"
)

func TestChallengePages(t *testing.T) {
	for _, body := range []string{
		`<title>Just a moment...</title><p>Checking your browser</p>`,
		`<title>Just a moment…</title><noscript>Enable JavaScript and cookies to continue</noscript>`,
		`<title>Attention Required! | Cloudflare</title><h1>Hold on</h1>`,
		`<title>Un instant</title><p>Patientez<script>window._cf_chl_opt={}</script>`,
		`<h1>shop.example</h1><p>Verifying you are human. This may take a few seconds.`,
		`<h1>Checking your browser before accessing shop.example.</h1>`,
		`<h1>Access denied</h1>`, `<title>Access Denied</title><p>Reference #18.1`, `<h1>403 Forbidden</h1><hr>nginx`,
		`<title>Pardon Our Interruption</title><p>Something about your browser`,
		`<title>Shop</title><h4>Enter the characters you see below</h4><p>Sorry, we just need to make sure you’re not a robot.`,
		`<p>Please enable JS and disable any ad blocker</p><script src="https://ct.captcha-delivery.com/c.js"></script>`,
		`<iframe src="/_Incapsula_Resource?CWUDNSAI=1">Request unsuccessful.</iframe>`,
		`<h1>Before we continue</h1><div id="px-captcha"></div>`, `<title>Making sure you&#39;re not a bot!</title><p>Loading`,
		`<h1>Are you a robot?</h1><div class=g-recaptcha></div>`, `error code: 1020`,
		`<p>Please wait while your request is being verified...`, `<div>Home Cart</div><h1>Access denied</h1>`,
	} {
		try(t, map[string]example{
			"lacks " + body:    {lacks("Sold out"), htmlPage(body), document.Challenge, "render: true"},
			"selected " + body: {changes.in("p, h1"), htmlPage(body), document.Challenge, ""},
			"jq " + body:       {above(1).jq(".n"), htmlPage(body), document.Challenge, ""},
		})
		if !isOfClass(document.Screen(t.Context(), htmlPage(body)), document.Challenge) {
			t.Errorf("Challenge missed %s", body)
		}
	}
	try(t, map[string]example{"from curl": {lacks("a"), output(`<!DOCTYPE html><title>Just a moment...</title>`), document.Challenge, ""}})
}

func TestOrdinaryPagesAreNoChallenge(t *testing.T) {
	for _, body := range []string{
		`<h1>Boots</h1><p>In stock<form><label>Verify you are human</label><div class="g-recaptcha"></div></form>`,
		`<p>In stock<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script><script src="https://js.datadome.co/tags.js"></script>`,
		`<p>In stock<script src="/_Incapsula_Resource?SWJIYLWA=1"></script><div class="cf-turnstile"></div>`,
		`<title>Why sites say "Just a moment..."</title><h1>Checking your browser: how it works</h1><p>It sets <code>_cf_chl_opt</code>.`,
		`<title>Just a moment of your time</title><p>Take our survey`,
		`<title>Access Denied</title><h1>Access Denied</h1><p>` + strings.Repeat("A novel about a locked door. ", 100),
	} {
		try(t, map[string]example{body[:40]: {lacks("Sold out"), htmlPage(body), met, ""}})
		if err := document.Screen(t.Context(), htmlPage(body)); isOfClass(err, document.Challenge) {
			t.Error(err)
		}
	}
	try(t, map[string]example{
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

func TestOtherStandIns(t *testing.T) {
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

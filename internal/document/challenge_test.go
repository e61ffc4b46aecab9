package document

import (
	"strings"
	"testing"

	"apollobar/internal/problem"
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
		if err := Screen(t.Context(), htmlPage(body)); err == nil || problem.From(err).Class != Challenge || !strings.Contains(err.Error(), "render: true") {
			t.Errorf("%s: got %v", body, err)
		}
	}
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
		if _, err := textOf(t, htmlPage(body)); err != nil {
			t.Errorf("%.60s: got %v", body, err)
		}
	}
}

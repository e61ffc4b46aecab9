package document

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// Challenge is the class of the error for a bot check or a block page.
const Challenge = "challenge page"

var challengeHeadline = wholeSentence(
	`just a moment|one moment, please|attention required|pardon our interruption|client challenge`,
	`(?:error )?(?:403 )?(?:forbidden|access denied|request (?:rejected|blocked))|error code: 10\d\d`,
	`access to this page has been (?:denied|blocked)|(?:sorry, )?you(?: have|'ve) been blocked(?: by network security)?`,
	`checking (?:your browser(?: before accessing \S+)?|if the site connection is secure)|verifying your browser`,
	`(?:please )?(?:verify|verifying|confirm|prove|making sure)(?: that)? you(?: are|'re) (?:a human|human|not a (?:ro)?bot)(?: to continue| by completing the action below)?`,
	`are you a (?:ro)?bot|are you (?:a )?human|robot or human|robot check|human verification|bot verification`,
	`(?:please )?complete the (?:security check|captcha)(?: below| to .*)?|performing security verification`,
	`vercel security checkpoint|ddos-guard|sucuri website firewall`,
	`captcha|please wait while (?:your request is being verified|we verify .*)|(?:please )?enable cookies`,
	`nur einen moment|einen moment bitte|un instant|u[nm] moment[oi]?|even geduld|zugriff verweigert|accès refusé|acceso denegado`,
)

// Queue is the class of the error for a waiting room.
const Queue = "queue"

var queueHeadline = wholeSentence(`you are now in (?:line|the queue)|waiting room powered by cloudflare|queue-it`)

// vendorSentence is a vendor's own, and counts anywhere in a short page.
var vendorSentence = plain.Pattern(`(?m)^(?:` + strings.Join([]string{
	`enable javascript and cookies to continue$`,
	`please enable js and disable any ad blocker$`,
	`request unsuccessful\. incapsula incident id`,
	`the requested url was rejected\. please consult with your administrator`,
	`our systems have detected unusual traffic from your computer network`,
	`sorry, we just need to make sure you're not a robot`,
	`press & hold to confirm you are`,
	`sorry, you have been blocked$`,
}, "|") + `)`)

// challengeMarks are in the source of a challenge, and not of a page that is merely guarded by its vendor.
var challengeMarks = [...]string{
	"_cf_chl_opt", "captcha-delivery.com/c.js", "captcha-delivery.com/captcha", `id="px-captcha"`, "window.gokuProps",
	`id="anubis_challenge"`, "/errors/validateCaptcha", "sec-if-cpt-container", "_Incapsula_Resource?CWUDNSAI", "_Incapsula_Resource?SWUDNSAI",
}

func (d *Document) challenge() error {
	n := d.short
	if n == nil {
		return nil
	}
	if sign := n.headed(queueHeadline(), maxHeadlinedText); sign != "" {
		return problem.New(Queue, "the site answered with a waiting room (%s)", Quote(sign))
	}
	sign := cmp.Or(n.headed(challengeHeadline(), maxHeadlinedText), vendorSentence().FindString(n.text))
	for _, mark := range challengeMarks {
		if sign == "" && len(n.text) <= maxMarkedText && strings.Contains(d.Body, mark) && !strings.Contains(n.text, strings.ToLower(mark)) {
			sign = mark
		}
	}
	if sign == "" && len(n.text) <= maxMarkedText/2 && d.asksToCopyPicture() {
		sign = "a picture to copy"
	}
	if sign == "" {
		return nil
	}
	cure := "check less often, try {render: true}, or watch the site's feed or API"
	if d.Rendered || d.IsOutput() {
		cure = "check less often, or watch the site's feed or API"
	}
	return problem.Errorf(Challenge, "the site answered with a challenge or block page (%s), not the page asked for; %s", Quote(sign), cure)
}

// asksToCopyPicture knows a captcha in any language: a form whose only field is an empty one for text, beside a picture.
func (d *Document) asksToCopyPicture() bool {
	if d.Root == nil {
		return false
	}
	form := markup.First(d.Root, func(n *html.Node) bool { return n.DataAtom == atom.Form && !markup.Within(n, markup.Surrounding) })
	if form == nil {
		return false
	}
	var pictures, texts, others int
	before := markup.PreviousElement(form)
	if before != nil && before.DataAtom == atom.Img && strings.EqualFold(markup.Attr(form, "method"), "post") {
		pictures++
	}
	for n := range form.Descendants() {
		switch kind := strings.ToLower(markup.Attr(n, "type")); {
		case n.DataAtom == atom.Img, n.DataAtom == atom.Canvas:
			pictures++
		case n.DataAtom == atom.Select, n.DataAtom == atom.Textarea:
			others++
		case n.DataAtom != atom.Input, kind == "hidden", kind == "submit":
		case (kind == "" || kind == "text") && markup.Attr(n, "value") == "" && !everydayField().MatchString(markup.Attr(n, "name")):
			texts++
		default:
			others++
		}
	}
	return pictures > 0 && texts == 1 && others == 0
}

var everydayField = plain.Pattern(`(?i)^(?:q|s|qty)$|mail|search|query|quantity|zip|postc|phone|coupon`)

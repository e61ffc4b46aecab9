package content

import (
	"strings"

	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
)

// dropCookieNotices takes them out of b and out of its tally, since one can have more prose than the page.
func (p *page) dropCookieNotices(b *box, inMain bool) {
	for child := range p.children(b) {
		child.before -= p.framed
		was := child.tally
		if p.isCookieNotice(child, inMain) {
			p.leaveOut(child)
			child.tally = tally{}
		} else {
			p.dropCookieNotices(child, inMain || child.isMain())
		}
		b.tally = b.minus(was.minus(child.tally))
	}
}

// isCookieNotice asks for a look, a control and a subject, which a cookie policy and a bakery do not have all of.
func (p *page) isCookieNotice(b *box, inMain bool) bool {
	const shortest, banner = 20, 1000
	if b.text < shortest || b.links+b.buttons == 0 || b.titles+b.mains > 0 || b.DataAtom == atom.A || b.DataAtom == atom.Body {
		return false
	}
	names := b.names()
	floats := b.DataAtom == atom.Dialog || strings.HasSuffix(b.role(), "dialog") || hasAny(names, "modal", "popup", "fixed")
	if !floats && !hasAny(names, "cookie", "consent", "gdpr") {
		return false
	}
	if !floats && (inMain && b.buttons == 0 || b.text > banner && (inMain || b.buttons == 0 || hasAny(names, "policy"))) {
		return false
	}
	text, _ := markup.ShortText(b.Node, banner)
	text = strings.ToLower(text)
	return hasAny(text, "cookie", "tracking", "tracker", "traceur") && hasAny(text, consentWords...)
}

// consentWords are stems, most of which several languages share.
var consentWords = []string{
	"accept", "acept", "accett", "aceit", "akzept", "akcept", "consen", "agree", "zustimm", "reject", "priva", "datenschutz", "prefer",
	"use cookies", "uses cookies", "utili", "verwende", "gebruik", "använd",
}

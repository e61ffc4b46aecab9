package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// dropCookieNotices takes them out of the tallies too, since one can have more prose than the page.
func (p *page) dropCookieNotices() {
	var mentions []int32
	for _, stem := range []string{"ookie", "OOKIE", "racking", "traceur"} {
		for from := 0; ; from += len(stem) {
			i := strings.Index(p.text[from:], stem)
			if i < 0 {
				break
			}
			from += i
			mentions = append(mentions, int32(from))
		}
	}
	if slices.Sort(mentions); mentions == nil {
		return
	}
	var dropped int32
	var visit func(b *box, inMain bool)
	visit = func(b *box, inMain bool) {
		for child := range p.children(b) {
			child.before -= dropped
			was := child.tally
			next, _ := slices.BinarySearch(mentions, child.from)
			if mentioned := next < len(mentions) && mentions[next] < child.to; mentioned && p.isCookieNotice(child, inMain) {
				p.cut(child, true)
				dropped, child.tally = dropped+child.text, tally{}
			} else if mentioned || dropped > 0 {
				visit(child, inMain || child.isMain())
			}
			b.tally = b.minus(was.minus(child.tally))
		}
	}
	visit(&p.boxes[0], false)
}

// isCookieNotice asks, of a box that mentions cookies, for a look, a control and words of consent, which
// a cookie policy and a bakery do not have all of.
func (p *page) isCookieNotice(b *box, inMain bool) bool {
	const shortest, banner = 20, 1000
	if b.text < shortest || b.links+b.buttons == 0 || b.titles+b.mains > 0 || b.DataAtom == atom.A || b.DataAtom == atom.Body {
		return false
	}
	floats := b.DataAtom == atom.Dialog || strings.HasSuffix(b.role(), "dialog") || b.isNamed("modal", "popup", "fixed")
	if !floats && !b.isNamed("cookie", "consent", "gdpr") {
		return false
	}
	if !floats && (inMain && b.buttons == 0 || b.text > banner && (inMain || b.buttons == 0 || b.isNamed("policy"))) {
		return false
	}
	text := p.textOf(b)
	return hasAny(strings.ToLower(text[:min(len(text), banner)]), consentWords...)
}

// consentWords are stems, most of which several languages share.
var consentWords = []string{
	"accept", "acept", "accett", "aceit", "akzept", "akcept", "consen", "agree", "zustimm", "reject", "priva", "datenschutz", "prefer",
	"use cookies", "uses cookies", "utili", "verwende", "gebruik", "använd",
}

package document

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// maxFrameText is the most text, in bytes, that a page has around the place that its script fills.
const maxFrameText = 400

// MayNeedBrowser reports whether render could make a difference.
func (d *Document) MayNeedBrowser() bool {
	return !d.Rendered && !d.IsOutput() && d.Root != nil && markup.First(d.Root, func(n *html.Node) bool {
		return n.DataAtom == atom.Script && !strings.Contains(markup.Attr(n, "type"), "json")
	}) != nil
}

var placeholder = plain.Pattern(`(?i)^(?:(?:loading|please wait|redirecting|wird geladen|lädt|chargement|cargando)(?:[\pL ,]{0,20}(?:\.\.\.|…)|\.*)|\{\{.*\}\}|…|[.…·•](?: ?[.…·•])+|` +
	`.{0,60}(?:enable|turn on|requires?) javascript.{0,80}|.{0,20}javascript (?:is (?:required|disabled)|must be enabled).{0,80})$`)

func isPlaceholder(text string) bool {
	return placeholder().MatchString(prose.Start(text, maxFrameText))
}

// isFrame reports whether a page with this little text is only the frame that its script fills.
func (d *Document) isFrame(text string) bool {
	return text == "" || isPlaceholder(text) || markup.First(d.Root, func(n *html.Node) bool {
		if n.Data != "app-root" && !slices.Contains([]string{"root", "app", "__next", "__nuxt", "___gatsby"}, markup.Attr(n, "id")) {
			return false
		}
		inside := prose.Start(markup.Text(n), maxFrameText)
		return inside == "" || placeholder().MatchString(inside)
	}) != nil
}

// NotLoaded is the class of the error for a page that a script has yet to fill in.
const NotLoaded = "not loaded"

// Unfinished returns an error if the Text that was read only holds the place of what the watch is
// about, so that nothing follows from what is missing in it. A shop's data is good without any text.
func (p *Part) Unfinished() error {
	if p.Format == JSON && (!p.IsComputed() || !p.AsksAboutFailure(p.Expression)) {
		return p.FailedJSON()
	}
	text := p.read
	if p.Nodes == nil || text == "" {
		return nil
	}
	if len(text) <= maxFrameText && (isPlaceholder(text) || !p.IsSelected() && p.MayNeedBrowser() && p.isFrame(text)) {
		return p.notLoaded("%s only says %s", p.Name(), Quote(text))
	}
	s, sparse := p.content()
	switch held := len(s.Hidden) + len(s.Noscript); {
	case !sparse:
	case held > 0 && s.Shown == "", s.HidesHeading && held > len(s.Shown)+maxFrameText/4:
		return p.notLoaded("the page keeps its content hidden, which starts %s", Quote(s.Hidden+"\n"+s.Noscript))
	case len(s.Shown) <= maxFrameText && !p.Trimmed && (isPlaceholder(s.Shown) || p.MayNeedBrowser() && p.isFrame(s.Shown)):
		return p.notLoaded("the page has nothing yet between its header and footer")
	}
	return nil
}

// HoldsBack returns an error if a page that shows next to nothing has the phrase where a script decides whether it is seen.
func (p *Part) HoldsBack(phrase prose.Phrase, typed string) error {
	s, sparse := p.content()
	if !sparse || len(s.Shown) > maxFrameText {
		return nil
	}
	held := s.Noscript
	// Beside real content, a hidden phrase is one that has been taken down.
	if s.Shown == s.Headings || s.HidesHeading || len(s.Hidden) > max(maxFrameText, 4*len(s.Shown)) {
		held += "\n" + s.Hidden
	}
	if _, _, found := phrase.Trace(held); found {
		return p.notLoaded("the page shows little, and has %s in a part that it keeps hidden", Quote(typed))
	}
	return nil
}

// content is what a whole page holds apart from its surroundings, if it shows little.
func (p *Part) content() (markup.Sparse, bool) {
	if p.Format != HTML || p.Nodes == nil || p.IsSelected() {
		return markup.Sparse{}, false
	}
	s, sparse := p.sparse()
	if p.Rendered {
		s.Noscript = ""
	}
	return s, sparse
}

func (p *Part) notLoaded(cause string, args ...any) error {
	cure := "it is filled in by a script, so add {render: true}"
	if p.Rendered || p.IsOutput() {
		cure = "watch the address that the page gets its data from"
	}
	return problem.Errorf(NotLoaded, cause+"; "+cure, args...)
}

// IsFrame reports whether the page is only the frame that its script fills.
func (d *Document) IsFrame() bool {
	if d.Format != HTML || d.Root == nil {
		return false
	}
	text, short := markup.ShortText(d.Root, maxFrameText)
	return short && d.MayNeedBrowser() && d.isFrame(text)
}

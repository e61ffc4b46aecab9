package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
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

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:loading|please wait|redirecting|wird geladen|lädt|chargement|cargando)(?:[\pL ,]{0,20}(?:\.\.\.|…)|\.*)|\{\{.*\}\}|` +
		`.{0,60}(?:enable|turn on|requires?) javascript.{0,80}|.{0,20}javascript (?:is (?:required|disabled)|must be enabled).{0,80})$`)
})

// isFrame reports whether a page with this little text is only the frame that its script fills.
func (d *Document) isFrame(text string) bool {
	return text == "" || placeholder().MatchString(prose.Start(text, maxFrameText)) || markup.First(d.Root, func(n *html.Node) bool {
		if n.Data != "app-root" && !slices.Contains([]string{"root", "app", "__next", "__nuxt", "___gatsby"}, markup.Attr(n, "id")) {
			return false
		}
		inside := prose.Start(markup.Text(n), maxFrameText)
		return inside == "" || placeholder().MatchString(inside)
	}) != nil
}

// Unfinished returns an error if text only holds the place of what the watch
// is about, so that nothing follows from what is missing in it.
func (p *Part) Unfinished(text string) error {
	if p.Nodes == nil || len(text) > maxFrameText {
		return nil
	}
	if !placeholder().MatchString(prose.Start(text, maxFrameText)) && (p.IsSelected() || !p.MayNeedBrowser() || !p.isFrame(text)) {
		return nil
	}
	cure := "it is filled in by a script, so add {render: true}"
	if p.Rendered || p.IsOutput() {
		cure = "watch the address that the page gets its data from"
	}
	return problem.Errorf("not loaded", "%s only says %s; %s", p.Name(), Quote(text), cure)
}

package judge

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

// maxShellText is the most text, in bytes, that a page has around the place that its script fills.
const maxShellText = 400

// mayNeedBrowser reports whether render could make a difference.
func (s *source) mayNeedBrowser() bool {
	return !s.rendered && !s.isOutput() && s.root != nil && markup.First(s.root, func(n *html.Node) bool {
		return n.DataAtom == atom.Script && !strings.Contains(markup.Attr(n, "type"), "json")
	}) != nil
}

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:loading|please wait|redirecting|wird geladen|lädt|chargement|cargando)(?:[\pL ,]{0,20}(?:\.\.\.|…)|\.*)|\{\{.*\}\}|` +
		`.{0,60}(?:enable|turn on|requires?) javascript.{0,80}|.{0,20}javascript (?:is (?:required|disabled)|must be enabled).{0,80})$`)
})

// isShell reports whether a page with this little text is only the frame that its script fills.
func (s *source) isShell(text string) bool {
	return text == "" || placeholder().MatchString(prose.Start(text, maxShellText)) || markup.First(s.root, func(n *html.Node) bool {
		if n.Data != "app-root" && !slices.Contains([]string{"root", "app", "__next", "__nuxt", "___gatsby"}, markup.Attr(n, "id")) {
			return false
		}
		inside := prose.Start(markup.Text(n), maxShellText)
		return inside == "" || placeholder().MatchString(inside)
	}) != nil
}

// unfinished returns an error if text only holds the place of what the watch
// is about, so that nothing follows from what is missing in it.
func (p *part) unfinished(text string) error {
	if p.nodes == nil || len(text) > maxShellText {
		return nil
	}
	if !placeholder().MatchString(prose.Start(text, maxShellText)) && (p.selector != "" || !p.mayNeedBrowser() || !p.isShell(text)) {
		return nil
	}
	cure := "it is filled in by a script, so add render: true"
	if p.rendered || p.isOutput() {
		cure = "watch the address that the page gets its data from"
	}
	return errorf("not loaded", "%s only says %s; %s", p.name(), quote(text), cure)
}

package question

import (
	"context"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

var selectNarrowing = &Narrowing{
	Kind: Kind{Key: setting.Key{
		Name: "select", Help: "read only what this CSS `selector` matches", Syntax: yamlfile.Code, Aliases: []string{"css", "selector"},
		Example: "#price", Label: "Part to read", Blank: "The whole page", Hint: "Choose from what the page shows, or type a CSS selector.",
		Check: checkSelector,
	}},
	picks: "HTML",
	subject: func(selector string) subject {
		return subject{"the text in " + cite(selector), "the price in " + cite(selector)}
	},
	narrow: func(ctx context.Context, p *document.Part, selector string) error {
		nodes, err := search(ctx, p, "select", selector)
		if err != nil {
			return err
		}
		return p.Pick("select", selector, nodes)
	},
}

func checkSelector(selector string) *problem.Problem {
	_, err := cascadia.ParseGroup(selector)
	switch {
	case err == nil:
		return nil
	case strings.HasPrefix(selector, "/"):
		return problem.Of("select", "select is not a CSS selector, but looks like XPath; write it as {xpath}")
	}
	return problem.Of("select", `select is not a CSS selector (%s); write one such as "#price" or ".product h1"`, brief(err))
}

// search returns what a selector matches in the whole document.
func search(ctx context.Context, p *document.Part, key, selector string) ([]*html.Node, error) {
	root, err := p.Tree(ctx)
	if err != nil {
		return nil, err
	}
	matcher, err := markup.CompileSelector(ctx, selector)
	if err != nil {
		return nil, problem.Errorf("bad selector", "%s %s is not a CSS selector (%v); correct it", key, quote(selector), err).WithKey(key)
	}
	return markup.Select(ctx, root, matcher)
}

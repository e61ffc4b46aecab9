package question

import (
	"context"
	"slices"

	"golang.org/x/net/html"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/problem"
	"apollobar/internal/yamlfile"
)

var ignoreNarrowing = &Narrowing{
	About: About{
		Safe: true,
		Key: Key{
			Name: "ignore", Help: "leave out what this CSS `selector` matches", Syntax: yamlfile.Code, Example: "footer, .advert",
			Label: "Leave out", Blank: "Nothing", Hint: "A CSS selector, such as “footer, .advert”.", Rare: true,
			check: checkSelector("ignore"),
		},
		fits: func(q Question) *problem.Problem {
			if q.JQ != "" {
				return problem.Of("ignore", "ignore is for HTML and jq for JSON; leave parts out with jq's del()")
			}
			return nil
		},
	},
	narrow: func(ctx context.Context, p *document.Part, selector string) error {
		if err := p.AsMarkup(ctx); err != nil {
			return err
		}
		ignored, err := search(ctx, p, "ignore", selector)
		if err != nil {
			return err
		}
		for _, n := range ignored {
			n.Parent.RemoveChild(n)
		}
		p.Trimmed = true
		p.Nodes = slices.DeleteFunc(p.Nodes, func(n *html.Node) bool {
			return !markup.Within(n, func(a *html.Node) bool { return a == p.Root })
		})
		if len(p.Nodes) == 0 {
			return problem.Errorf(document.NoMatch, "ignore %s leaves out all that %s %s matched; make {ignore} narrower", quote(selector), p.Key, quote(p.Expression)).WithKey("ignore")
		}
		return nil
	},
}

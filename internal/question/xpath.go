package question

import (
	"context"
	"slices"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

var xpathNarrowing = &Narrowing{
	Kind: Kind{Key: setting.Key{
		Name: "xpath", Help: "read only what this XPath `expression` picks", Syntax: yamlfile.Code, Example: "//package/@version",
		Label: "XPath", Blank: "None", Hint: "In place of a CSS selector, such as “//package/@version”.", Rare: true,
		Check: func(expression string) *problem.Problem {
			if err := markup.CheckXPath(expression); err != nil {
				return problem.Of("xpath", "xpath is not XPath 1.0 (%s); write one such as //package/@version, or use {select} for CSS", brief(err))
			}
			return nil
		},
	}},
	picks: "HTML or XML",
	subject: func(expression string) subject {
		place := placeOf(expression)
		return subject{"the text " + place, "the number " + place}
	},
	narrow: func(ctx context.Context, p *document.Part, expression string) error {
		root, err := p.Tree(ctx)
		if err != nil {
			return err
		}
		// JSON and plain text would parse as a page with no elements, and count() would be 0 of it.
		if !p.IsOutput() && p.Format != document.HTML && p.Format != document.XML {
			return p.Pick("xpath", expression, nil)
		}
		nodes, err := markup.XPath(ctx, root, expression)
		if err != nil {
			return problem.Errorf("xpath failed", "xpath %s failed (%s); check the arguments of its functions", quote(expression), brief(err)).WithKey("xpath")
		}
		return p.Pick("xpath", expression, nodes)
	},
}

var comparedWords = plain.Pattern(`normalize-space\(\)[=,](?:'([^']+)'|"([^"]+)")`)

// placeOf names a part by the page's words that it holds on to, since whoever pointed at it never saw the XPath.
func placeOf(expression string) string {
	var labels []string
	for _, m := range comparedWords().FindAllStringSubmatch(expression, -1) {
		if label := cite(strings.TrimSuffix(m[1]+m[2], " (")); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	if labels == nil {
		return "at " + cite(expression)
	}
	return "by " + strings.Join(labels, " and ")
}

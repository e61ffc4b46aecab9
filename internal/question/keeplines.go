package question

import (
	"context"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

var keepLinesNarrowing = &Narrowing{
	Kind: Kind{
		Key: setting.Key{
			Name: "keep_lines", Help: "read only the lines that match this `regexp`, in any case", Syntax: yamlfile.Prose,
			Aliases: []string{"grep", "only_lines"}, Example: "Opening hours",
			Label: "Only lines with", Blank: "Anything", Hint: "Words such as “Opening hours”, or a regular expression.", Rare: true,
			Check: func(expression string) *problem.Problem {
				_, err := linePattern("keep_lines", expression)
				return err
			},
		},
		fits: func(q Question) *problem.Problem {
			if q.Get(variantKey.Name) != "" || q.Is(Product) && !q.Is(Numeric) {
				return problem.Of("keep_lines", "a product's stock and variants are not read from lines; pick its part with {select}, or use {contains}")
			}
			return nil
		},
	},
	subject: func(expression string) subject {
		lines := " in the lines with " + cite(strings.TrimPrefix(expression, "(?-i)"))
		return subject{"the text" + lines, "the number" + lines}
	},
	narrow: func(_ context.Context, p *document.Part, expression string) error {
		pattern, err := linePattern("keep_lines", expression)
		if err != nil {
			return err
		}
		p.KeepOnly(func(line string) bool { return pattern.MatchString(strings.TrimSpace(prose.Seamless(line))) })
		return nil
	},
}

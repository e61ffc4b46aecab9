package question

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

var ignoreNarrowing = &Narrowing{
	Kind: Kind{
		Key: setting.Key{
			Name: "ignore", Help: "leave out what this CSS `selector` matches", Syntax: yamlfile.Code, Example: "footer, .advert",
			Label: "Leave out", Blank: "Nothing", Hint: "A CSS selector, such as “footer, .advert”.", Rare: true,
			Check: func(selector string) *problem.Problem {
				if _, err := cascadia.ParseGroup(selector); err != nil {
					return problem.Of("ignore", `ignore is not a CSS selector (%s); write one such as "footer, .advert", or use {ignore_lines} for words`, brief(err))
				}
				return nil
			},
		},
		advise: func(q Question) []string {
			if !looksLikeWords(q.Get("ignore")) {
				return nil
			}
			return []string{"ignore takes a CSS selector, and " + cite(q.Get("ignore")) + " reads as the names of elements; to leave out the lines with these words, use ignore_lines"}
		},
		fits: func(q Question) *problem.Problem {
			if q.Get("jq") != "" {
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

// looksLikeWords reports whether a selector is more likely a phrase. One word
// that starts in lower case may well be an element of XML.
func looksLikeWords(selector string) bool {
	return !strings.ContainsAny(selector, "#.[:>*") && slices.ContainsFunc(strings.Split(selector, ","), func(one string) bool {
		words := strings.Fields(one)
		unknown := slices.ContainsFunc(words, func(word string) bool {
			return atom.Lookup([]byte(strings.ToLower(word))) == 0 && !strings.Contains(word, "-")
		})
		return unknown && (len(words) > 1 || !unicode.IsLower([]rune(words[0])[0]))
	})
}

package question

import (
	"cmp"
	"context"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
)

var lacksCondition = &Condition{
	Kind: Kind{Key: setting.Key{
		Name: "lacks", Help: "resolve when the text does not have this `phrase`", Syntax: yamlfile.Prose,
		Example: "Sold out", Label: "Phrase", Hint: "Copy words that the page shows today.",
	}},
	Traits: MetByAnyPage,
	Offer:  "The page no longer says…", Title: "No more “VALUE” on SITE",
	describe: func(c clause, of subject) string { return of.text + " does not contain " + cite(c.text) },
	ofItem:   phraseInItem(false),
	stands:   func(_ *input, r Result, doubt error) bool { return !r.Met && !isOfClass(doubt, otherSite) },
	judge: func(_ context.Context, p *input) (Result, error) {
		phrase, text, err := p.phraseAndText()
		if err != nil {
			return Result{}, err
		}
		if start, end, found := phrase.Trace(text); found {
			return foundAt(text, start, end, false, quote(p.clause.text)+" is still in "+p.Name()), nil
		}
		if err := cmp.Or(p.HoldsBack(phrase, p.clause.text), p.Garbles(p.clause.text, text)); err != nil {
			return Result{}, err
		}
		why := quote(p.clause.text) + " is not in " + p.Name()
		return Result{Met: true, Seen: p.Summary(text), Why: why, Evidence: why + ", which now reads:\n" + p.excerpt(text)}, nil
	},
}

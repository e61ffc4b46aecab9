package question

import (
	"context"

	"apollobar/internal/files/yamlfile"
)

var lacksCondition = &Condition{
	About: About{Safe: true, Key: Key{
		Name: "lacks", Help: "resolve when the text does not have this `phrase`", Syntax: yamlfile.Prose,
		Example: "Sold out", Label: "Phrase", Hint: "Copy words that the page shows today.",
	}},
	Traits: Traits{MetByAnyPage: true},
	Offer:  "The page no longer says…", Title: "No more “VALUE” on SITE",
	describe: func(g Goal, of subject) string { return of.text + " does not contain " + cite(g.Text) },
	judge: func(_ context.Context, p *input) (Verdict, error) {
		phrase, text, err := p.phraseAndText()
		if err != nil {
			return Verdict{}, err
		}
		if start, end, found := phrase.Trace(text); found {
			return foundAt(text, start, end, false, quote(p.goal.Text)+" is still in "+p.Name()), nil
		}
		if err := p.StandIn(text); err != nil {
			return Verdict{}, err
		}
		if err := p.HoldsBack(phrase, p.goal.Text); err != nil {
			return Verdict{}, err
		}
		why := quote(p.goal.Text) + " is not in " + p.Name()
		return Verdict{Met: true, Seen: p.Summary(text), Why: why, Evidence: why + ", which now reads:\n" + p.excerpt(text)}, nil
	},
}

package question

import (
	"context"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
)

var containsCondition = &Condition{
	Kind: Kind{Key: setting.Key{
		Name: "contains", Help: "resolve when the text has this `phrase`", Syntax: yamlfile.Prose,
		Example: "Tickets on sale", Label: "Phrase", Hint: "Capitals and spacing do not matter.",
	}},
	Offer: "The page says…", Title: "“VALUE” on SITE",
	describe: func(c clause, of subject) string { return of.text + " contains " + cite(c.text) },
	ifEmpty:  nothingYet,
	ofItem:   phraseInItem(true),
	stands:   wordsStand,
	judge: func(_ context.Context, p *input) (Result, error) {
		phrase, text, err := p.phraseAndText()
		if err != nil {
			return Result{}, err
		}
		typed := p.clause.text
		if start, end, found := phrase.Find(text); found {
			return foundAt(text, start, end, true, quote(typed)+" is in "+p.Name()), nil
		}
		return Result{Seen: p.Summary(text), Why: quote(typed) + " is not in " + p.Name()}, p.Garbles(typed, text)
	},
}

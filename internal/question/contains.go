package question

import (
	"context"

	"apollobar/internal/files/yamlfile"
)

var containsCondition = &Condition{
	About: About{Safe: true, Key: Key{
		Name: "contains", Help: "resolve when the text has this `phrase`", Syntax: yamlfile.Prose,
		Example: "Tickets on sale", Label: "Phrase", Hint: "Capitals and spacing do not matter.",
	}},
	Offer: "The page says…", Title: "“VALUE” on SITE",
	describe: func(g Goal, of subject) string { return of.text + " contains " + cite(g.Text) },
	judge: func(_ context.Context, p *input) (Verdict, error) {
		phrase, text, err := p.phraseAndText()
		if err != nil {
			return Verdict{}, err
		}
		typed := p.goal.Text
		if start, end, found := phrase.Find(text); found {
			return foundAt(text, start, end, true, quote(typed)+" is in "+p.Name()), p.StrayWords(typed)
		}
		return p.stillAbsent(text, quote(typed)+" is not in "+p.Name())
	},
}

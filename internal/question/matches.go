package question

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

var matchesCondition = &Condition{
	Kind: Kind{Key: setting.Key{
		Name: "matches", Help: "resolve when the text matches this `regexp`", Syntax: yamlfile.Prose, Aliases: []string{"regex", "regexp", "pattern"},
		Example: `May \d+`, Label: "Pattern", Hint: "A regular expression.", Rare: true,
		Check: checkPattern,
	}},
	Offer: "The page matches a pattern…", Title: "A match on SITE",
	describe: func(c clause, of subject) string { return of.text + " matches " + cite(c.text) },
	ifEmpty:  nothingYet,
	ofItem:   patternInItem,
	stands:   wordsStand,
	judge:    judgeMatches,
}

func checkPattern(expression string) *problem.Problem {
	if strings.Contains(expression, "\b") {
		return problem.Of("matches", `matches holds a backspace, which is what \b means in double quotes; put it in single quotes`)
	}
	if _, err := regexp.Compile(expression); err != nil {
		return problem.Of("matches", "matches is not a regular expression (%s); correct it, or use {contains} for a plain phrase", brief(err))
	}
	return nil
}

func patternOf(expression string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile("(?m)" + norm.NFC.String(expression))
	if err != nil {
		return nil, problem.Errorf("bad expression", "matches is not a regular expression (%v); correct it", err)
	}
	return pattern, nil
}

func judgeMatches(_ context.Context, p *input) (Result, error) {
	expression := p.clause.text
	pattern, err := patternOf(expression)
	if err != nil {
		return Result{}, err
	}
	text, err := p.Text()
	if err != nil {
		return Result{}, err
	}
	text = prose.Seamless(text)
	if span := pattern.FindStringIndex(text); span != nil {
		what := quote(text[span[0]:span[1]])
		if p.secrets.Within(text) { // the match may hold only a part of one, which could not be found again
			what = "a part of " + p.Name()
		}
		return foundAt(text, span[0], span[1], true, fmt.Sprintf("%s matches %s", what, quote(expression))), nil
	}
	return Result{Seen: p.Summary(text), Why: fmt.Sprintf("nothing in %s matches %s", p.Name(), quote(expression))}, nil
}

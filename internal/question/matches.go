package question

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"apollobar/internal/document/prose"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

var matchesCondition = &Condition{
	About: About{Safe: true, Key: Key{
		Name: "matches", Help: "resolve when the text matches this `regexp`", Syntax: yamlfile.Prose, Aliases: []string{"regex", "regexp", "pattern"},
		Example: `May \d+`, Label: "Pattern", Hint: "A regular expression.", Rare: true,
		check: checkPattern,
	}},
	Offer: "The page matches a pattern…", Title: "A match on SITE",
	describe: func(g Goal, of subject) string { return of.text + " matches " + cite(g.Text) },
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

func judgeMatches(_ context.Context, p *input) (Verdict, error) {
	expression := p.goal.Text
	pattern, err := regexp.Compile("(?m)" + norm.NFC.String(expression))
	if err != nil {
		return Verdict{}, problem.Errorf("bad expression", "matches is not a regular expression (%v); correct it", err)
	}
	text, err := p.Text()
	if err != nil {
		return Verdict{}, err
	}
	text = prose.Seamless(text)
	if span := pattern.FindStringIndex(text); span != nil {
		words := text[span[0]:span[1]]
		return foundAt(text, span[0], span[1], true, fmt.Sprintf("%s matches %s", quote(words), quote(expression))), p.StrayWords(words)
	}
	return p.stillAbsent(text, fmt.Sprintf("nothing in %s matches %s", p.Name(), quote(expression)))
}

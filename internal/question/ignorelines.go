package question

import (
	"context"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
)

var ignoreLinesNarrowing = &Narrowing{
	Kind: Kind{Key: setting.Key{
		Name: "ignore_lines", Help: "leave out the lines that match this `regexp`, in any case", Syntax: yamlfile.Prose,
		Aliases: []string{"ignore_text", "grepi"}, Example: "Last updated",
		Label: "Leave out lines with", Blank: "Nothing", Hint: "Words such as “Last updated”, or a regular expression.", Rare: true,
		Check: func(expression string) *problem.Problem {
			_, err := linePattern("ignore_lines", expression)
			return err
		},
	}},
	narrow: func(_ context.Context, p *document.Part, expression string) error {
		pattern, err := linePattern("ignore_lines", expression)
		if err != nil {
			return err
		}
		p.Ignored = func(line string) bool { return pattern.MatchString(strings.TrimSpace(prose.Seamless(line))) }
		return nil
	},
}

func linePattern(key, expression string) (*regexp.Regexp, *problem.Problem) {
	if strings.Contains(expression, "\b") {
		return nil, problem.Of(key, `%s holds a backspace, which is what \b means in double quotes; put it in single quotes`, key)
	}
	// The first attempt keeps the flag out of the error.
	pattern, err := regexp.Compile(expression)
	if err == nil {
		pattern, err = regexp.Compile("(?i)" + norm.NFC.String(strings.TrimRight(expression, "\n")))
	}
	if err != nil {
		return nil, problem.Of(key, `%s is not a regular expression (%s); put \ before a sign such as ( or + to mean the sign itself`, key, brief(err))
	}
	if pattern.MatchString("") && pattern.MatchString("a 1.") {
		return nil, problem.Of(key, "%s matches every line; give words that only some lines have", key)
	}
	return pattern, nil
}

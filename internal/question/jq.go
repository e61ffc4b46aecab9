package question

import (
	"context"
	"errors"

	"golang.org/x/text/unicode/norm"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

var jqNarrowing = &Narrowing{
	Kind: Kind{Key: setting.Key{
		Name: "jq", Help: "read only what this jq `filter` gives", Syntax: yamlfile.Code, Example: ".items[0].price",
		Label: "JSON value", Blank: "None", Hint: "For an address that answers with JSON: a jq filter, such as “.items[0].price”.", Rare: true,
		Check: func(filter string) *problem.Problem {
			if _, err := jq.Compile(filter); err != nil {
				return problem.Of("jq", "jq is not a jq filter (%s); write one such as .items[0].price", brief(err))
			}
			return nil
		},
	}},
	picks: "JSON",
	subject: func(filter string) subject {
		return subject{"the value of " + cite(filter), "the value of " + cite(filter)}
	},
	narrow: runFilter,
}

func runFilter(ctx context.Context, p *document.Part, filter string) (err error) {
	p.Key, p.Expression = "jq", filter
	if p.Values, err = runJQ(ctx, "jq", filter, p, p.Body); err == nil && len(p.Values) == 0 {
		return problem.Errorf(document.NoMatch, `jq %s matched nothing, or null; check it against the JSON, which starts %s, or add // "none" if the value may be missing`, quote(filter), quote(p.Body)).WithKey("jq")
	}
	return err
}

const jqFailed = "jq failed"

var nowWord = plain.Pattern(`\bnow\b`)

// readsClock reports whether a jq program may judge the same bytes differently later.
func (q Question) readsClock() bool {
	return nowWord().MatchString(q.Get("jq")) || nowWord().MatchString(q.textOf("when"))
}

// runJQ runs the program that is key's value on text, which comes from p.
func runJQ(ctx context.Context, key, source string, p *document.Part, text string) ([]any, error) {
	// jq compares bytes, and an accented letter has two spellings.
	program, err := jq.Compile(norm.NFC.String(source))
	if err != nil {
		return nil, problem.Errorf("bad jq", "%s %s is not a jq program (%v); correct it", key, quote(source), err).WithKey(key)
	}
	program.Strict = key == "when"
	values, err := program.Run(ctx, norm.NFC.String(text))
	_, inInput := errors.AsType[*jq.InputError](err)
	_, pastLimit := errors.AsType[jq.LimitError](err)
	switch {
	case inInput && pastLimit:
		return nil, problem.Errorf("JSON too large", "the JSON %v; ask the service for less", err)
	case inInput && key != "jq":
		return nil, problem.Errorf("not JSON", "%s is not JSON (%v): it starts %s; give {%s} a source that answers JSON, or use {contains}", p.Name(), err, quote(text), key)
	case inInput:
		return nil, problem.Errorf("not JSON", "%s is not JSON (%v): it starts %s; give {jq} a source that answers JSON, or use {select}", p.Name(), err, quote(text))
	case errors.As(err, new(jq.SizeError)):
		return nil, problem.Errorf("no size", "%s %s %v; check it against the JSON, which starts %s, or say what a missing value is, as in (.price // 0)", key, quote(source), err, quote(text)).WithKey(key)
	case pastLimit:
		return nil, problem.Errorf("jq too large", "%s %s %v; make the program pick out less", key, quote(source), err).WithKey(key)
	case err != nil:
		return nil, problem.Errorf(jqFailed, "%s %s failed (%s); check it against the JSON, which starts %s", key, quote(source), prose.Start(err.Error(), maxSeen), quote(text)).WithKey(key)
	}
	return values, nil
}

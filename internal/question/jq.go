package question

import (
	"context"
	"errors"

	"github.com/itchyny/gojq"
	"golang.org/x/text/unicode/norm"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/document/prose"
	"apollobar/internal/judge/heap"
	"apollobar/internal/problem"
	"apollobar/internal/yamlfile"
)

var jqNarrowing = &Narrowing{
	About: About{Safe: true, Key: Key{
		Name: "jq", Help: "read only what this jq `filter` gives", Syntax: yamlfile.Code, Example: ".items[0].price",
		Label: "JSON value", Blank: "None", Hint: "For an address that answers with JSON: a jq filter, such as “.items[0].price”.", Rare: true,
		check: func(filter string) *problem.Problem {
			query, err := gojq.Parse(filter)
			if err == nil {
				_, err = gojq.Compile(query)
			}
			if err != nil {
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

func runFilter(ctx context.Context, p *document.Part, filter string) error {
	program, err := jq.Compile(norm.NFC.String(filter))
	if err != nil {
		return problem.Errorf("bad jq", "jq %s is not a jq program (%v); correct it", quote(filter), err).WithKey("jq")
	}
	// jq compares bytes, and an accented letter has two spellings.
	text := norm.NFC.String(p.Body)
	inputs, err := jq.Decode(text)
	if limit, ok := errors.AsType[jq.LimitError](err); ok {
		return problem.Errorf("JSON too large", "the JSON %v; ask the service for less", limit)
	} else if err != nil {
		return problem.Errorf("not JSON", "%s is not JSON (%v): it starts %s; give {jq} a source that answers JSON, or use {select}", p.Name(), err, quote(text))
	}

	p.Key, p.Expression = "jq", filter
	p.Values, err = program.Run(ctx, inputs, len(text))
	_, pastLimit := errors.AsType[jq.LimitError](err)
	_, pastMemory := errors.AsType[*heap.ExceededError](err)
	switch {
	case pastLimit || pastMemory:
		return problem.Errorf("jq too large", "jq %s %v; make the program pick out less", quote(filter), err).WithKey("jq")
	case err != nil:
		return problem.Errorf("jq failed", "jq %s failed (%s); check it against the JSON, which starts %s", quote(filter), prose.Start(err.Error(), maxSeen), quote(text)).WithKey("jq")
	case len(p.Values) == 0:
		return problem.Errorf(document.NoMatch, `jq %s matched nothing, or null; check it against the JSON, which starts %s, or add // "none" if the value may be missing`, quote(filter), quote(text)).WithKey("jq")
	}
	return nil
}

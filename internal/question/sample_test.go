package question

import (
	"context"
	"os"
	"strings"
	"testing"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
)

var endsWithCondition = &Condition{
	Kind: Kind{Key: setting.Key{
		Name: "ends_with", Help: "resolve when the text ends with this `phrase`",
		Syntax: yamlfile.Prose, Example: "Done", Label: "Phrase",
	}},
	Offer: "The page ends with…", Title: "“VALUE” on SITE",
	describe: func(c clause, of subject) string { return of.text + " ends with " + cite(c.text) },
	judge: func(_ context.Context, p *input) (Result, error) {
		text, err := p.Text()
		if err != nil {
			return Result{}, err
		}
		if !strings.HasSuffix(text, p.clause.text) {
			return Result{Seen: p.Summary(text), Why: "it ends otherwise"}, nil
		}
		return Result{Met: true, Seen: p.clause.text, Why: "it ends so", Evidence: p.excerpt(text)}, nil
	},
}

// This runs after the registry's own init, and so the sample takes the conformance suite too.
func init() { conditions = append(conditions, endsWithCondition) }

func TestSampleCondition(t *testing.T) {
	try(t, map[string]example{
		"met":     {asking("ends_with", "Done"), output("a\nDone"), met, "a Done"},
		"not yet": {asking("ends_with", "Done"), output("Done a"), notYet, "otherwise"},
	})
}

func TestDocsShowTheSampleAsItIsCompiled(t *testing.T) {
	docs, docsErr := os.ReadFile("../../docs/architecture.md")
	source, sourceErr := os.ReadFile("sample_test.go")
	_, sample, _ := strings.Cut(string(docs), "```go\n")
	sample, _, _ = strings.Cut(sample, "```")
	if !strings.HasPrefix(sample, "var endsWithCondition") || !strings.Contains(string(source), sample) {
		t.Errorf("the docs show another sample (%v, %v):\n%s", docsErr, sourceErr, sample)
	}
}

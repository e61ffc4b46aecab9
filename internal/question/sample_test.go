package question

import (
	"context"
	"os"
	"strings"
	"testing"

	"apollobar/internal/files/yamlfile"
)

var endsWithCondition = &Condition{
	About: About{Safe: true, Key: Key{
		Name: "ends_with", Help: "resolve when the text ends with this `phrase`",
		Syntax: yamlfile.Prose, Example: "Done", Label: "Phrase",
	}},
	Offer: "The page ends with…", Title: "“VALUE” on SITE",
	describe: func(g Goal, of subject) string { return of.text + " ends with " + cite(g.Text) },
	judge: func(_ context.Context, p *input) (Verdict, error) {
		text, err := p.Text()
		if err != nil {
			return Verdict{}, err
		}
		if !strings.HasSuffix(text, p.goal.Text) {
			return Verdict{Seen: p.Summary(text), Why: "it ends otherwise"}, nil
		}
		return Verdict{Met: true, Seen: p.goal.Text, Why: "it ends so", Evidence: p.excerpt(text)}, p.StandIn(text)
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

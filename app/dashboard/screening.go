package dashboard

import (
	"maps"
	"slices"

	"apollobar/internal/check"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/secret"
)

// A page may repeat a secret in the name of an element. No selector that holds one is shown or saved.
var _ = []check.Screener{new(chooser), new(proposal), new(places)}

var errSecretName = problem.Of("select", "this part has a secret in its name, which would be saved with the watch; choose another")

// Screen keeps the secrets for the picks that are to come.
func (c *chooser) Screen(secrets *secret.Values) { c.copy.secrets = secrets }

func (p *proposal) Screen(secrets *secret.Values) {
	holdsOne := func(o offer) bool {
		return slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(o.Fields))...), secrets.Within)
	}
	p.Offers, p.Variants = slices.DeleteFunc(p.Offers, holdsOne), slices.DeleteFunc(p.Variants, holdsOne)
	maps.DeleteFunc(p.found, func(_ string, f question.Found) bool { return secrets.Within(f.Select) })
}

func (p *places) Screen(secrets *secret.Values) {
	p.Places = slices.DeleteFunc(p.Places, func(one place) bool {
		holdsOne := secrets.Within(one.Value)
		if holdsOne && one.Clicked {
			p.Trouble = troubleOf(terms, "", errSecretName)
		}
		return holdsOne
	})
}

// Package question is all that can be asked. A question is a source, any
// narrowings and a condition, and each kind of these is declared in a file of its
// own. Validation, flags, help and the dashboard's form follow from that file.
//
// When in doubt a kind gives an error, because a false "resolved" retires the watch.
package question

import (
	"slices"
	"sync"
)

// The registry, in the order that keys are written and narrowings are applied.
var (
	sources    []*Source
	narrowings []*Narrowing
	conditions []*Condition
)

// The lists are filled here, since the kinds' own functions refer to them.
func init() {
	sources = []*Source{
		runSource,
		urlSource,
		pidSource,
		portSource,
	}
	narrowings = []*Narrowing{
		selectNarrowing,
		xpathNarrowing,
		jqNarrowing,
		variantNarrowing,
		ignoreNarrowing,
		ignoreLinesNarrowing,
	}
	conditions = []*Condition{
		containsCondition,
		askCondition,
		lacksCondition,
		matchesCondition,
		belowCondition,
		aboveCondition,
		dropsCondition,
		inStockCondition,
		changesCondition,
		newItemCondition,
		existsCondition,
		newerThanCondition,
		whenCondition,
	}
}

// Sources lists every kind of source.
func Sources() []*Source { return sources }

// Narrowings lists every kind of narrowing.
func Narrowings() []*Narrowing { return narrowings }

// Conditions lists every kind of condition.
func Conditions() []*Condition { return conditions }

// Kinds lists every kind, of all three sorts.
var Kinds = sync.OnceValue(func() (all []*About) {
	for _, s := range sources {
		all = append(all, &s.About)
	}
	for _, n := range narrowings {
		all = append(all, &n.About)
	}
	for _, c := range conditions {
		all = append(all, &c.About)
	}
	return all
})

// Keys lists every key of a question. An option follows the last kind that takes it.
var Keys = sync.OnceValue(func() (all []*Key) {
	for _, kind := range Kinds() {
		all = slices.DeleteFunc(all, func(key *Key) bool { return slices.Contains(kind.Options, key) })
		all = append(all, kind.Keys()...)
	}
	return all
})

// IsSafe reports whether a key may be written by those who may not run a
// command. The keys that are no part of a question all may.
func IsSafe(key string) bool {
	return !slices.ContainsFunc(Kinds(), func(kind *About) bool { return !kind.Safe && kind.Has(key) })
}

// Picks reports whether key is a narrowing that picks a part, as opposed to leaving some out.
func Picks(key string) bool {
	return slices.ContainsFunc(narrowings, func(n *Narrowing) bool { return n.Name == key && n.picks != "" })
}

// Excludes reports whether two keys are both conditions, or both pick the part to read.
func Excludes(a, b string) bool {
	return Kind(a).condition() != nil && Kind(b).condition() != nil || Picks(a) && Picks(b)
}

// Kind is a condition's key in watches.yaml. It is empty where the source gives its own verdict.
type Kind string

// Traits are those of the condition, and all false for a Kind that names none.
func (k Kind) Traits() Traits {
	if c := k.condition(); c != nil {
		return c.Traits
	}
	return Traits{}
}

// HasBaseline reports whether the condition compares each check with earlier ones.
func (k Kind) HasBaseline() bool { return k.Traits().Baseline }

func (k Kind) condition() *Condition {
	for _, c := range conditions {
		if c.Name == string(k) {
			return c
		}
	}
	return nil
}

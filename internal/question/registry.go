// Package question is all that can be asked. A question is a source, any
// narrowings and conditions, and each kind of these is declared in a file of its
// own. Validation, flags, help and the dashboard's form follow from that file.
//
// When in doubt a kind gives an error, because a false "resolved" retires the watch.
package question

import (
	"slices"
	"sync"

	"apollobar/internal/files/setting"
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
		ignoreNarrowing,
		ignoreLinesNarrowing,
		keepLinesNarrowing,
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
		earlierThanCondition,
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
var Kinds = sync.OnceValue(func() (all []*Kind) {
	for _, s := range sources {
		all = append(all, &s.Kind)
	}
	for _, n := range narrowings {
		all = append(all, &n.Kind)
	}
	for _, c := range conditions {
		all = append(all, &c.Kind)
	}
	return all
})

// Keys lists every key of a question. An option follows the last kind that takes it.
var Keys = sync.OnceValue(func() (all []*setting.Key) {
	for _, kind := range Kinds() {
		all = slices.DeleteFunc(all, func(key *setting.Key) bool { return slices.Contains(kind.Options, key) })
		all = append(all, kind.Keys()...)
	}
	return all
})

// FindKey is nil for a name that is not among Keys.
func FindKey(name string) *setting.Key {
	if i := slices.IndexFunc(Keys(), func(key *setting.Key) bool { return key.Name == name }); i >= 0 {
		return Keys()[i]
	}
	return nil
}

// FindCondition is nil for a name that is no condition's.
func FindCondition(name string) *Condition {
	if i := slices.IndexFunc(conditions, func(c *Condition) bool { return c.Name == name }); i >= 0 {
		return conditions[i]
	}
	return nil
}

// AnyIs reports whether any of the named conditions has any of the traits.
func AnyIs(names []string, traits Traits) bool {
	return slices.ContainsFunc(conditions, func(c *Condition) bool { return c.Is(traits) && slices.Contains(names, c.Name) })
}

// IsSafe reports whether a key may be written by those who may not run a
// command. The keys that are no part of a question all may.
func IsSafe(name string) bool {
	key := FindKey(name)
	return key == nil || !key.Command
}

// Picks reports whether key picks the part to read, as only one at a time may.
func Picks(key string) bool { return picksFrom(key) != "" }

func picksFrom(key string) string {
	if i := slices.IndexFunc(narrowings, func(n *Narrowing) bool { return n.Name == key }); i >= 0 {
		return narrowings[i].picks
	} else if key == variantKey.Name {
		return "a product's data"
	}
	return ""
}

// Replaces reports whether a key can take another's place: both are conditions, or both pick the part to read.
func Replaces(a, b string) bool {
	return FindCondition(a) != nil && FindCondition(b) != nil || Picks(a) && Picks(b)
}

package question

import (
	"context"
	"slices"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/files/setting"
	"apollobar/internal/problem"
	"apollobar/internal/shop"
)

// Kind is what every source, narrowing and condition declares.
type Kind struct {
	setting.Key
	// Options are the keys that go only with this kind, or with others that list them too.
	Options []*setting.Key
	// fits, if set, refuses a question that the kind cannot be part of.
	fits func(Question) *problem.Problem
	// advise, if set, warns of what is valid but may not do what was meant.
	advise func(Question) []string
}

// Keys lists the kind's own key and its options.
func (k *Kind) Keys() []*setting.Key { return append([]*setting.Key{&k.Key}, k.Options...) }

// Has reports whether key is among the kind's Keys.
func (k *Kind) Has(key string) bool {
	return k.Name == key || slices.ContainsFunc(k.Options, func(option *setting.Key) bool { return option.Name == key })
}

// Source is a kind of place to look.
type Source struct {
	Kind
	// Every, if set, is how often to look when the watch does not say.
	Every time.Duration

	// remembers says that its results carry a Baseline, from the check that add makes on.
	remembers bool
	// subject is zero for a source that gives no document, and so takes no condition.
	subject subject
	// alone describes what the source waits for with no condition. It is nil if it needs one.
	alone func(Question) string
	// plan is nil for a source that waits with the commands, and shares nothing.
	plan func(Question) Plan
	// get looks once, for all the questions that share its Plan.
	get func(context.Context, Question, *Visit) (*Reply, error)
}

// Narrowing is a kind of way to read less than a whole document.
type Narrowing struct {
	Kind
	// picks names what the narrowing picks its part from, if it does. A question has at most one that picks.
	picks string
	// subject, if set, names the part that a value picks.
	subject func(value string) subject
	narrow  func(ctx context.Context, p *document.Part, value string) error
}

// Condition is a kind of thing to wait for.
type Condition struct {
	Kind
	Traits
	// Offer is the condition in the dashboard's list. Without one it is not in the form.
	Offer string
	// Title heads a watch that was given none, with VALUE and SITE filled in.
	Title string

	// parse, if set, turns the clause's text into what judge needs.
	parse    func(*clause, Question) *problem.Problem
	describe func(clause, subject) string
	// find, if set, looks for the part of a shop's page to read where its structured data will not do.
	find func(*shop.Page) (shop.Find, bool)
	// judge reads the document. It may do no I/O, which belongs in Result.later.
	judge func(context.Context, *input) (Result, error)
	// stands, if set, says that a result is good although the page is in doubt. Otherwise none is.
	stands func(p *input, r Result, doubt error) bool
	// ifEmpty, if set, makes an empty list or part a clean "not yet", and gives the baseline after it.
	ifEmpty func(old Baseline) Baseline
	// ofItem, if set, is how it is asked of each item beside a condition that reads Items.
	ofItem func(*input, clause) itemTest
	// byStatus takes the place of judge where a page's status and start tell all.
	byStatus func(context.Context, *fetched) (Result, error)
	// unchanged says why a condition that Compares is not met by the same document again.
	unchanged string
}

// Reads reports whether the condition reads the document, and so can be narrowed.
func (c *Condition) Reads() bool { return c.judge != nil }

// Traits are what others need to know of a condition, in place of its name.
type Traits int

// The traits.
const (
	// Compares holds each check to earlier ones, so that being met is an event and not a state.
	Compares Traits = 1 << iota
	// Diff has lines of a diff for its evidence.
	Diff
	// AnyFile also reads what is not text.
	AnyFile
	// Items reads a list, so that a narrowing picks the items of one.
	Items
	// Numeric reads a number, and Threshold holds it to one that was typed.
	Numeric
	Threshold
	// MetByAnyPage would be met by a page other than the one asked for.
	MetByAnyPage
	// Product reads a price or stock, which a shop's other pages have too.
	Product
)

// Is reports whether t has any of the traits.
func (t Traits) Is(traits Traits) bool { return t&traits != 0 }

// subject is what a description calls the text that is read, and the number in it.
type subject struct{ text, number string }

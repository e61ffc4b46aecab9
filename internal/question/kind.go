package question

import (
	"context"
	"slices"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/problem"
	"apollobar/internal/shop"
)

// About is what every kind declares.
type About struct {
	Key
	// Options are the keys that go only with this kind, or with others that list them too.
	Options []*Key
	// Safe says that the dashboard and an assistant may write this kind: it runs nothing on this machine.
	Safe bool
	// fits, if set, refuses a question that the kind cannot be part of.
	fits func(Question) *problem.Problem
	// advise, if set, warns of what is valid but may not do what was meant.
	advise func(Question) []string
}

// Keys lists the kind's own key and its options.
func (a *About) Keys() []*Key { return append([]*Key{&a.Key}, a.Options...) }

// Has reports whether key is among the kind's Keys.
func (a *About) Has(key string) bool {
	return a.Name == key || slices.ContainsFunc(a.Options, func(option *Key) bool { return option.Name == key })
}

// Source is a kind of place to look.
type Source struct {
	About
	// Remembers says that its verdicts carry a Baseline, from the check that add makes on.
	Remembers bool
	// Every, if set, is how often to look when the watch does not say.
	Every time.Duration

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
	About
	// picks names what the narrowing picks its part from, if it does. A question has at most one that picks.
	picks string
	// subject, if set, names the part that a value picks.
	subject func(value string) subject
	narrow  func(ctx context.Context, p *document.Part, value string) error
}

// Suits reports whether the narrowing can go with a condition.
func (n *Narrowing) Suits(c *Condition) bool {
	return c.Reads() && (n.fits == nil || n.fits(Question{Condition: Goal{Kind: Kind(c.Name)}}) == nil)
}

// Condition is a kind of thing to wait for.
type Condition struct {
	About
	Traits
	// Offer is the condition in the dashboard's list. Without one it is not in the form.
	Offer string
	// Title heads a watch that was given none, with VALUE and SITE filled in.
	Title string

	// parse, if set, turns the Goal's text into what judge needs.
	parse    func(*Goal) *problem.Problem
	describe func(Goal, subject) string
	// find, if set, looks for the part of a shop's page to read where its structured data will not do.
	find func(*shop.Page) (shop.Find, bool)
	// judge reads the document. It may do no I/O, which belongs in Verdict.Later.
	judge func(context.Context, *input) (Verdict, error)
	// glance stands in for judge where a page's status and start tell all.
	glance func(context.Context, *fetched) (Verdict, error)
	// unchanged says why a condition with a baseline is not met by the same document again.
	unchanged string
}

// Traits are what others need to know of a condition, in place of its name.
type Traits struct {
	// Baseline says that it compares each check with earlier ones, so that being met is an event and not a state.
	Baseline bool
	// Diff says that its evidence is lines of a diff.
	Diff bool
	// AnyFile says that it also reads what is not text, such as a PDF.
	AnyFile bool
	// Items says that it reads a list, so that a narrowing picks the items of one.
	Items bool
	// Numeric says that it reads a number, and Threshold that it holds that to Goal.Number.
	Numeric, Threshold bool
	// MetByAnyPage says that a page other than the one asked for would meet it.
	MetByAnyPage bool
	// Product says that it reads a price or stock, which a shop's other pages have too.
	Product bool
	// Model says that it asks the person's model. Its baseline saves calls, and is worth keeping whatever the verdict.
	Model bool
}

// Reads reports whether the condition reads the document, and so can be narrowed.
func (c *Condition) Reads() bool { return c.judge != nil }

// subject is what a description calls the text that is read, and the number in it.
type subject struct{ text, number string }

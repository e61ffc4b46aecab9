package question

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/locate"
	"apollobar/internal/problem"
)

var newItemCondition = &Condition{
	Kind: Kind{advise: adviseOnItemPhrase, Key: setting.Key{
		Name: "new_item", Help: "resolve when a feed or a list has a new item, or one with this `phrase`; other conditions are then asked of each item", Takes: setting.SwitchOrText, Syntax: yamlfile.Prose,
		Example: "v2", Label: "Mentioning", Blank: "Anything", Hint: "For a feed, or a list on a page.",
	}},
	Traits: Items | Compares,
	Offer:  "The list or feed has a new item", Title: "A new item on SITE",
	describe: func(c clause, of subject) string {
		list := "the list"
		if of == urlSource.subject {
			list = "the feed"
		}
		if c.text != "" {
			return list + " has a new item with " + cite(c.text)
		}
		return list + " has a new item"
	},
	judge: judgeItems,
	ifEmpty: func(old Baseline) Baseline {
		old.Listed = true
		return old
	},
	unchanged: "there is no new item",
}

func adviseOnItemPhrase(q Question) []string {
	if phrase := q.textOf("new_item"); strings.Contains(phrase, "|") || strings.Contains(phrase, ".*") {
		return []string{"new_item takes a plain phrase, so " + cite(phrase) + " must stand in an item just so; for a pattern, write new_item: true and put it in matches"}
	}
	return nil
}

func judgeItems(ctx context.Context, p *input) (Result, error) {
	if err := p.asPage(ctx); err != nil {
		return Result{}, err
	}
	if p.options.Guess && p.isWholePage() && !p.FewLines {
		return p.judgeFoundList(ctx)
	}
	items, err := p.Items(ctx)
	if err != nil {
		return Result{}, err
	}
	r := Result{Seen: describeList(items), Why: "there is no new item"}
	r.Likeness.Container = p.containerOf()
	fresh, unjudged, err := p.freshAmong(items, &r)
	if err != nil {
		return Result{}, err
	}
	if p.old == p.old.Lost() { // all are fresh, and the latest are the likeliest to be news
		slices.SortStableFunc(fresh, func(a, b document.Item) int { return b.Published.Compare(a.Published) })
	}
	if len(fresh) > 0 {
		r.tellOf(fresh)
	}
	if unjudged != "" {
		r.Why, r.Evidence = r.Why+"; "+unjudged, r.Evidence+"\n"+unjudged
	}
	return r, nil
}

// freshAmong returns the items that are news, names those that could not be judged, and gives r its baseline.
func (p *input) freshAmong(items []document.Item, r *Result) (fresh []document.Item, unjudged string, err error) {
	if clauses := p.question.itemClauses(); len(clauses) == 0 {
		fresh, r.Baseline = newItems(items, p.old, spareKeys)
	} else {
		s := p.sift(items, clauses)
		if unjudged = s.unjudged(); len(s.doubtful) == len(items) && len(items) >= leastToDoubtAll {
			return nil, "", problem.Errorf(problem.From(s.cause).Class, "no item can be judged: %s; make {select} or {jq} pick whole items, with their prices or dates", unjudged)
		}
		// Only those that meet the conditions are remembered, so that one which comes to meet them again is news. One in doubt stays as it was.
		known := p.old.knownKeys()
		stay := slices.DeleteFunc(s.doubtful, func(it document.Item) bool { return !known[itemKey("id ", it.ID)] })
		fresh, r.Baseline = newItems(append(stay, s.meeting...), p.old, 0)
		fresh = slices.DeleteFunc(fresh, func(it document.Item) bool { return it.Label == "" })
		if r.Seen = fmt.Sprintf("%d of %d items meet the conditions", len(s.meeting), len(items)); len(s.meeting) > 0 {
			r.Seen += ", first: " + s.meeting[0].Label
		}
	}
	if !p.old.Listed {
		r.Why = firstCheck
		return nil, unjudged, nil
	}
	if fresh = withoutStale(fresh, items, p.URL); p.clause.text == "" || len(fresh) == 0 {
		return fresh, unjudged, nil
	}
	r.Why = "no new item contains " + quote(p.clause.text)
	hasPhrase := phraseInItem(true)(p, p.clause)
	fresh = slices.DeleteFunc(fresh, func(it document.Item) (lacks bool) {
		_, has, bad := hasPhrase(it)
		err = cmp.Or(err, bad)
		return !has
	})
	return fresh, unjudged, err
}

// leastToDoubtAll is how many items must all be past judging before the fault is taken to be the watch's.
const leastToDoubtAll = 3

func (r *Result) tellOf(fresh []document.Item) {
	r.Met, r.Seen, r.Why = true, itemLabel(fresh[0]), "there is a new item"
	if len(fresh) > 1 {
		r.Why = fmt.Sprintf("there are %d new items", len(fresh))
	}
	var lines []string
	for size, i := 0, 0; i < len(fresh) && size < maxWhole; i++ {
		r.Link = cmp.Or(r.Link, fresh[i].Link)
		lines = append(lines, strings.TrimSpace(itemLabel(fresh[i])+"\n"+fresh[i].Link))
		size += len(lines[i])
	}
	if r.Evidence, r.Whole = shortList(lines, len(fresh), "new items"), strings.Join(lines, "\n"); r.Whole == r.Evidence {
		r.Whole = ""
	}
}

// judgeFoundList finds the list on a page that is no feed.
func (p *input) judgeFoundList(ctx context.Context) (r Result, err error) {
	list, err := locate.FindList(ctx, p.Document)
	if feed := p.FeedLink(); err != nil && feed != "" {
		return r, problem.From(err).WithCure("watch its feed, %s, or name its items with {select}", feed)
	} else if err != nil {
		return r, err
	}
	found := &Found{Items: list.First, Feed: p.FeedLink()}
	found.Select, found.Shows = list.Selector, fmt.Sprintf("a list of %d", list.Count)
	if list.Count == 0 {
		found.Shows = "an empty list"
	}
	found.Keys(p.question.Set)
	if err = selectNarrowing.narrow(ctx, p.Part, list.Selector); err == nil {
		r, err = judgeItems(ctx, p)
	}
	if err != nil {
		r, err = p.orEmpty(ctx, err)
	}
	r.Found = found
	return r, err
}

func itemLabel(it document.Item) string {
	if it.Label != "" {
		return it.Label
	} else if it.Title != "" {
		return prose.Start(it.Title, maxSeen)
	}
	return prose.Start(cmp.Or(it.Body(), it.ID, "(untitled)"), maxSeen)
}

func describeList(items []document.Item) string {
	switch len(items) {
	case 0:
		return "no items"
	case 1:
		return "1 item: " + itemLabel(items[0])
	}
	return fmt.Sprintf("%d items, first: %s", len(items), itemLabel(items[0]))
}

package question

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
)

const (
	// keySize is the length of a key, which holds 48 bits.
	keySize = 8
	// spareKeys is how many keys are kept of items that have left the list.
	spareKeys = 2000
)

func itemKey(kind, text string) string { return digest(kind + text)[:keySize] }

var newItemCondition = &Condition{
	Kind: Kind{Key: setting.Key{
		Name: "new_item", Help: "resolve when a feed has a new item, or one with this `phrase`", Takes: setting.SwitchOrText, Syntax: yamlfile.Prose,
		Example: "v2", Label: "Mentioning", Blank: "Anything", Hint: "The address is that of an RSS, Atom or JSON feed.",
	}},
	Traits: Items | Compares,
	Offer:  "The feed has a new item", Title: "A new item on SITE",
	describe: func(c clause, _ subject) string {
		if c.text != "" {
			return "the feed has a new item with " + cite(c.text)
		}
		return "the feed has a new item"
	},
	judge:     judgeItems,
	unchanged: "there is no new item",
}

func judgeItems(ctx context.Context, p *input) (Result, error) {
	if err := p.asPage(ctx); err != nil {
		return Result{}, err
	}
	typed, old := p.clause.text, p.old
	items, err := p.Items(ctx)
	if err != nil {
		return Result{}, err
	}
	fresh, baseline := newItems(items, old)
	v := Result{Seen: describeList(items), Why: "there is no new item"}.with(baseline)
	if !old.Listed {
		v.Why = firstCheck
		return v, nil
	}
	if typed != "" && len(fresh) > 0 {
		phrase, err := newPhrase(typed)
		if err != nil {
			return Result{}, err
		}
		v.Why = "no new item contains " + quote(typed)
		fresh = slices.DeleteFunc(fresh, func(it document.Item) bool {
			_, _, found := phrase.Find(it.Title + "\n" + it.Body())
			return !found
		})
	}
	if len(fresh) == 0 {
		return v, nil
	}

	v.Met, v.Seen, v.Why = true, itemLabel(fresh[0]), "there is a new item"
	if len(fresh) > 1 {
		v.Why = fmt.Sprintf("there are %d new items", len(fresh))
	}
	var lines []string
	for _, it := range fresh[:min(len(fresh), maxDiffLines)] {
		v.Link = cmp.Or(v.Link, it.Link)
		lines = append(lines, strings.TrimSpace(itemLabel(it)+"\n"+it.Link))
	}
	v.Evidence = shortList(lines, len(fresh), "new items")
	return v, nil
}

func itemLabel(it document.Item) string {
	if it.Title != "" {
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

// newItems returns the items that old has not seen, and the baseline that has seen them all.
func newItems(items []document.Item, old Baseline) (fresh []document.Item, next Baseline) {
	known := map[string]bool{}
	for key := range slices.Chunk([]byte(old.Items), keySize) {
		known[string(key)] = true
	}
	// An id, or a mark, that stands for several items says nothing about any.
	markOf, idOf, shared := map[string]string{}, map[string]string{}, map[string]bool{}
	keys := make([][2]string, len(items))
	for i, it := range items {
		id, mark := itemKey("id ", it.ID), itemKey("mark ", it.Mark)
		shared[id] = shared[id] || markOf[id] != "" && markOf[id] != mark
		shared[mark] = shared[mark] || idOf[mark] != "" && idOf[mark] != id
		markOf[id], idOf[mark], keys[i] = mark, id, [2]string{id, mark}
	}

	var current strings.Builder
	var oldest time.Time
	listed, grew := map[string]bool{}, false
	for i, it := range items {
		id, mark := keys[i][0], keys[i][1]
		seen := known[id] || known[mark] && it.Renamable && !shared[mark]
		if shared[id] {
			seen = known[mark]
		}
		dated := !it.Published.IsZero()
		forgotten := dated && old.Horizon != 0 && it.Published.Unix() < old.Horizon
		if !seen && !forgotten && (!listed[id] || !listed[mark]) {
			fresh = append(fresh, it)
		}
		if dated && (oldest.IsZero() || it.Published.Before(oldest)) {
			oldest = it.Published
		}
		for _, key := range keys[i] {
			if !listed[key] {
				listed[key], grew = true, grew || !known[key]
				current.WriteString(key)
			}
		}
	}
	if old.Listed && !grew {
		return fresh, old
	}

	next = Baseline{Listed: true, Horizon: old.Horizon}
	spare := 0
	for key := range slices.Chunk([]byte(old.Items), keySize) {
		if listed[string(key)] {
			continue
		}
		if spare++; spare > max(spareKeys, len(listed)) {
			if !oldest.IsZero() {
				next.Horizon = max(next.Horizon, oldest.Unix())
			}
			break
		}
		current.Write(key)
	}
	next.Items = current.String()
	return fresh, next
}

package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"apollobar/internal/document/prose"
)

const (
	maxItems = 20_000
	// keySize is the length of a key, which holds 48 bits.
	keySize = 8
	// spareKeys is how many keys are kept of items that have left the list.
	spareKeys = 2000
)

// item is one entry of a feed or another list.
type item struct {
	// id is the best name that it has for itself, which a careless list gives to several.
	id string
	// mark tells it from others with that id.
	mark string
	// renamable says that mark is enough to know it by, should its id change.
	renamable bool

	title, link string
	published   time.Time
	// body returns the rest of its text.
	body func() string
}

func itemKey(kind, text string) string { return digest(kind + text)[:keySize] }

func (p *part) newItem(ctx context.Context, typed string, old Baseline) (Verdict, error) {
	items, err := p.items(ctx)
	if err != nil {
		return Verdict{}, err
	}
	fresh, baseline := sift(items, old)
	v := Verdict{Seen: describeList(items), Why: "there is no new item", Baseline: baseline}
	if !old.Listed {
		v.Why = "this first check sets the baseline"
		return v, nil
	}
	if typed != "" && len(fresh) > 0 {
		phrase, err := newPhrase(typed)
		if err != nil {
			return Verdict{}, err
		}
		v.Why = "no new item contains " + quote(typed)
		fresh = slices.DeleteFunc(fresh, func(it item) bool {
			_, _, found := phrase.Find(it.title + "\n" + it.body())
			return !found
		})
	}
	if len(fresh) == 0 {
		return v, nil
	}

	v.Met, v.Seen, v.Why = true, fresh[0].label(), "there is a new item"
	if len(fresh) > 1 {
		v.Why = fmt.Sprintf("there are %d new items", len(fresh))
	}
	var lines []string
	for _, it := range fresh[:min(len(fresh), maxDiffLines)] {
		v.Link = cmp.Or(v.Link, it.link)
		lines = append(lines, strings.TrimSpace(it.label()+"\n"+it.link))
	}
	v.Evidence = shortList(lines, len(fresh), "new items")
	return v, nil
}

func (it item) label() string {
	if it.title != "" {
		return prose.Start(it.title, maxSeen)
	}
	return prose.Start(cmp.Or(it.body(), it.id, "(untitled)"), maxSeen)
}

func describeList(items []item) string {
	switch len(items) {
	case 0:
		return "no items"
	case 1:
		return "1 item: " + items[0].label()
	}
	return fmt.Sprintf("%d items, first: %s", len(items), items[0].label())
}

// sift returns the items that old has not seen, and the baseline that has seen them all.
func sift(items []item, old Baseline) (fresh []item, next Baseline) {
	known := map[string]bool{}
	for key := range slices.Chunk([]byte(old.Items), keySize) {
		known[string(key)] = true
	}
	// An id, or a mark, that stands for several items says nothing about any.
	markOf, idOf, shared := map[string]string{}, map[string]string{}, map[string]bool{}
	keys := make([][2]string, len(items))
	for i, it := range items {
		id, mark := itemKey("id ", it.id), itemKey("mark ", it.mark)
		shared[id] = shared[id] || markOf[id] != "" && markOf[id] != mark
		shared[mark] = shared[mark] || idOf[mark] != "" && idOf[mark] != id
		markOf[id], idOf[mark], keys[i] = mark, id, [2]string{id, mark}
	}

	var current strings.Builder
	var oldest time.Time
	listed, grew := map[string]bool{}, false
	for i, it := range items {
		id, mark := keys[i][0], keys[i][1]
		seen := known[id] || known[mark] && it.renamable && !shared[mark]
		if shared[id] {
			seen = known[mark]
		}
		dated := !it.published.IsZero()
		forgotten := dated && old.Horizon != 0 && it.published.Unix() < old.Horizon
		if !seen && !forgotten && (!listed[id] || !listed[mark]) {
			fresh = append(fresh, it)
		}
		if dated && (oldest.IsZero() || it.published.Before(oldest)) {
			oldest = it.published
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

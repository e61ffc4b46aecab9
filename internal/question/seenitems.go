package question

import (
	"slices"
	"strings"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/plain"
)

const (
	// keySize is the length of a key, which holds 48 bits.
	keySize = 8
	// spareKeys is how many keys are kept of items that have left the list. An item has up to four.
	spareKeys = 4000
)

func itemKey(kind, text string) string { return digest(kind + text)[:keySize] }

func (b Baseline) knownKeys() map[string]bool {
	known := make(map[string]bool, len(b.Items)/keySize)
	for key := range slices.Chunk([]byte(b.Items), keySize) {
		known[string(key)] = true
	}
	return known
}

// newItems returns the items that old has not seen, and the baseline that has seen them all and so many keys of those that have left.
func newItems(items []document.Item, old Baseline, spare int) (fresh []document.Item, next Baseline) {
	known := old.knownKeys()
	// An id, a mark or an alias that stands for several items says nothing about any.
	standsFor, shared := map[string]string{}, map[string]bool{}
	keys := make([][]string, len(items))
	for i, it := range items {
		keys[i] = []string{itemKey("id ", it.ID), itemKey("mark ", it.Mark)}
		for _, alias := range it.Aliases {
			keys[i] = append(keys[i], itemKey("alias ", alias))
		}
		both := keys[i][0] + keys[i][1]
		for _, key := range keys[i] {
			shared[key], standsFor[key] = shared[key] || standsFor[key] != "" && standsFor[key] != both, both
		}
	}

	// Where all the items of a page lead to one form, the next that does so is another, even if it comes alone.
	allShareID := len(items) > 1 && shared[keys[0][0]] && !slices.ContainsFunc(items, func(it document.Item) bool { return it.ID != items[0].ID })

	var current strings.Builder
	var oldest time.Time
	listed, grew := map[string]bool{}, false
	for i, it := range items {
		id, mark := keys[i][0], keys[i][1]
		seen := known[id] || known[mark] && it.Renamable && !shared[mark]
		if shared[id] {
			seen = known[mark]
		}
		seen = seen || slices.ContainsFunc(keys[i][2:], func(alias string) bool { return known[alias] && !shared[alias] })
		vague := itemKey("vague ", it.ID)
		if known[vague] {
			seen = known[mark] || it.Own != "" && known[itemKey("own ", it.Own)] || seen && it.Renamable
		}
		if it.Own != "" {
			keys[i] = append(keys[i], vague, itemKey("own ", it.Own))
		} else if allShareID {
			keys[i] = append(keys[i], vague)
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
	if old.Listed && !grew && (spare > 0 || len(listed) == len(known)) {
		return fresh, old
	}

	next = Baseline{Listed: true, Horizon: old.Horizon}
	if spare > 0 {
		spare = max(spare, len(listed))
		for key := range slices.Chunk([]byte(old.Items), keySize) {
			if listed[string(key)] {
				continue
			}
			if spare--; spare < 0 {
				if !oldest.IsZero() {
					next.Horizon = max(next.Horizon, oldest.Unix())
				}
				break
			}
			current.Write(key)
		}
	}
	next.Items = current.String()
	return fresh, next
}

var searchAddress = plain.Pattern(`(?i)\bsearch|[?&](?:q|s|query)=`)

// withoutStale drops from fresh what is far older than the latest of the other items: a search ranks by relevance, and so brings old articles up.
func withoutStale(fresh, all []document.Item, address string) []document.Item {
	isFresh := map[string]bool{}
	for _, it := range fresh {
		isFresh[it.Mark] = true
	}
	var latest time.Time
	for _, it := range all {
		if !isFresh[it.Mark] && it.Published.After(latest) {
			latest = it.Published
		}
	}
	months, isSearch := 12, searchAddress().MatchString(address)
	if isSearch {
		months = 3
	}
	if now := time.Now(); latest.After(now) || latest.IsZero() && isSearch {
		latest = now
	}
	return slices.DeleteFunc(fresh, func(it document.Item) bool {
		const noDate = 1970 // which a feed writes for one that it lacks
		return it.Published.Year() > noDate && it.Published.AddDate(0, months, 0).Before(latest)
	})
}

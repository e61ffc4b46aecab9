package model

import (
	"strings"

	"apollobar/internal/document/prose"
)

// portion is the spans that go in one prompt, in order.
type portion []span

// add puts passage i, which comes after all that p has, at its end.
func (ps passages) add(p portion, i int) portion {
	if n := len(p) - 1; n >= 0 && p[n].last == i-1 && ps[i-1].item == ps[i].item {
		p[n].last = i
		return p
	}
	return append(p, span{i, i})
}

// pack fills a portion of room tokens with the wanted passages from start on, each with all
// its surroundings, so that portions overlap. It takes at least one, and returns those taken.
func (ps passages) pack(start, room int, wanted, shown func(int) bool) (p portion, taken []int) {
	next := 0 // the first passage that is not in p yet
	for i := start; i < len(ps); i++ {
		if !wanted(i) {
			continue
		}
		more := ps.around(span{i, i})
		if more.first >= next {
			room -= tokens(ps[more.first].tag()) + 2
		}
		more.first = max(more.first, next)
		for j := range more.each {
			room -= ps[j].tokens
		}
		if room < 0 && len(taken) > 0 {
			break
		}
		for j := range more.each {
			if shown(j) {
				p = ps.add(p, j)
			}
		}
		taken, next = append(taken, i), max(next, more.last+1)
	}
	return p, taken
}

// render is p as the model gets it.
func (ps passages) render(p portion) string {
	parts := make([]string, len(p))
	for i, s := range p {
		parts[i] = ps[s.first].tag() + "\n" + strings.TrimSpace(escaped(ps.text(s)))
	}
	return strings.Join(parts, "\n")
}

// quotePlace is where a quote stands: in which passages, and at which offsets of their item's text.
type quotePlace struct {
	span
	start, end int
}

// find looks in p for a quote, as contains would look for a phrase.
func (ps passages) find(p portion, quote string) (quotePlace, bool) {
	// Models like to put marks round a quote, and to end it with a full stop.
	for _, words := range []string{quote, strings.Trim(quote, ` "'“”‘’«»「」.。…`)} {
		phrase, ok := prose.NewPhrase(words)
		if !ok {
			continue
		}
		for _, s := range p {
			start, end, found := phrase.Find(ps.text(s))
			if !found {
				continue
			}
			at := quotePlace{s, ps[s.first].start + start, ps[s.first].start + end}
			for at.first < at.last && ps[at.first].end <= at.start {
				at.first++
			}
			for at.first < at.last && ps[at.last].start >= at.end {
				at.last--
			}
			return at, true
		}
	}
	return quotePlace{}, false
}

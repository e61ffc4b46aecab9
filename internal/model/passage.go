package model

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/rivo/uniseg"
)

const (
	// maxPassage is the most bytes in a passage.
	maxPassage = 300
	// margin is the tokens on each side of a passage that count as its surroundings.
	margin = 120
)

// passage is a line, a sentence of one, or a part of a long sentence.
type passage struct {
	item *Item
	// start and end are offsets in the item's text.
	start, end int
	// continues says that it is not the start of its sentence.
	continues bool
	// under are the headings that it stands under, the nearest last.
	under  []Heading
	tokens int
	// words stands for what it says, and key for that in its place.
	words, key key
}

// passages are those of every item, in order.
type passages []passage

// span is passages[first] to passages[last], both included, of one item.
type span struct{ first, last int }

func split(items []Item) passages {
	var all passages
	for i := range items {
		own := splitItem(&items[i])
		own.setKeys()
		all = append(all, own...)
	}
	return all
}

func splitItem(item *Item) passages {
	var all passages
	outline := outlineOf(item.Headings)
	for at, state := 0, -1; at < len(item.Text); {
		outline.reach(item.Text, at)
		var sentence string
		sentence, _, state = uniseg.FirstSentenceInString(item.Text[at:], state)
		for rest := sentence; rest != ""; {
			text := rest[:cutPoint(rest)]
			if words := strings.Join(strings.Fields(text), " "); words != "" {
				all = append(all, passage{
					item: item, start: at, end: at + len(text), continues: rest != sentence, under: outline.under,
					tokens: tokens(escaped(text)), words: keyOf(item.ID, words),
				})
			} else if len(all) > 0 {
				all[len(all)-1].tokens += tokens(text)
			}
			at, rest = at+len(text), rest[len(text):]
		}
	}
	return all
}

// cutPoint ends the first passage of a sentence, after a space or a comma if it can. The
// place follows from what stands there, so that an insertion does not move every later cut.
func cutPoint(sentence string) int {
	if len(sentence) <= maxPassage {
		return len(sentence)
	}
	cut, lowest := maxPassage, uint64(math.MaxUint64)
	for i := maxPassage / 3; i <= maxPassage; i++ {
		rank := xxhash.Sum64String(sentence[i-16:i]) >> 1
		if sentence[i-1] != ' ' && sentence[i-1] != ',' {
			rank |= 1 << 63
		}
		if utf8.RuneStart(sentence[i]) && rank < lowest {
			cut, lowest = i, rank
		}
	}
	return cut
}

// setKeys ties each passage to those before it, back to one that stands only once. So
// "In stock" is new under a product that lacked it, and a deletion changes a key too.
func (ps passages) setKeys() {
	count := map[key]int{}
	for _, p := range ps {
		count[p.words]++
	}
	var before key
	for i := range ps {
		p := &ps[i]
		p.key = before.with(p.words)
		if before = p.key; count[p.words] == 1 {
			before = p.words
		}
		if i == len(ps)-1 {
			p.key = p.key.with(0)
		}
	}
}

// around widens s by its surroundings.
func (ps passages) around(s span) span {
	item := ps[s.first].item
	for taken := 0; taken < margin && s.first > 0 && ps[s.first-1].item == item; taken += ps[s.first].tokens {
		s.first--
	}
	for taken := 0; taken < margin && s.last+1 < len(ps) && ps[s.last+1].item == item; taken += ps[s.last].tokens {
		s.last++
	}
	return s
}

// sentences widens s to whole sentences, as far as its surroundings reach.
func (ps passages) sentences(s span) span {
	limit := ps.around(s)
	for s.first > limit.first && ps[s.first].continues {
		s.first--
	}
	for s.last < limit.last && ps[s.last+1].continues {
		s.last++
	}
	return s
}

func (ps passages) text(s span) string {
	return ps[s.first].item.Text[ps[s.first].start:ps[s.last].end]
}

func (s span) each(yield func(int) bool) {
	for i := s.first; i <= s.last && yield(i); {
		i++
	}
}

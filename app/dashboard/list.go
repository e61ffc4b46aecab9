package dashboard

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"apollobar/dispatcher"
	"apollobar/internal/present"
)

// sectionStep is how many watches a section shows at first, and then adds when asked.
const sectionStep = 50

// list is Active Watches.
type list struct {
	Summary, Gap, Filter string
	AllPaused            string
	Buttons              []button
	Total, Matching      int
	// Unreadable says that the list is empty because of a fault.
	Unreadable bool
	Sections   []section
}

type section struct {
	Group   group
	Heading string
	Count   int
	Cards   []card
	// More is how many more would be shown with the limit at NextLimit.
	More, NextLimit int
}

func (s *site) listPage(r *http.Request, snapshot dispatcher.Snapshot) page {
	query := r.URL.Query()
	l := list{Summary: present.Summary(snapshot), Filter: query.Get("filter"), Total: len(snapshot.Watches)}
	l.Unreadable = slices.ContainsFunc(snapshot.Faults, func(f dispatcher.Fault) bool { return f.Key == "watches" })
	l.AllPaused, l.Buttons = present.AllPaused(snapshot), s.buttonsOfAll(snapshot)
	if snapshot.Gap != nil {
		l.Gap = present.Gap(*snapshot.Gap, snapshot.Now)
	}
	words := strings.Fields(loosely(l.Filter))
	groups := map[group][]*dispatcher.Watch{}
	for i := range snapshot.Watches {
		if w := &snapshot.Watches[i]; matches(w, words, snapshot.Now) {
			g := groupOf(w)
			groups[g] = append(groups[g], w)
			l.Matching++
		}
	}
	newestFirst := func(a, b *dispatcher.Watch) int { return happened(b).Compare(happened(a)) }
	slices.SortStableFunc(groups[hasNews], newestFirst)
	slices.SortStableFunc(groups[isRetired], newestFirst)

	for _, sec := range []section{
		{Group: needsAttention, Heading: "Needs Attention"}, {Group: hasNews, Heading: "News"},
		{Group: isWaiting, Heading: "Waiting"}, {Group: isPaused, Heading: "Paused"}, {Group: isRetired, Heading: "Retired"},
	} {
		watches := groups[sec.Group]
		if sec.Count = len(watches); sec.Count == 0 {
			continue
		}
		asked, _ := strconv.Atoi(query.Get(string(sec.Group))) // absent or garbled, it is the first step
		limit := min(max(asked, sectionStep), sec.Count)
		sec.More, sec.NextLimit = min(sec.Count-limit, sectionStep), limit+sectionStep
		for _, w := range watches[:limit] {
			sec.Cards = append(sec.Cards, s.rowOf(w, snapshot.Now))
		}
		l.Sections = append(l.Sections, sec)
	}
	return page{template: "list", frame: frame{Title: "Active Watches", Home: true}, content: l}
}

// rowOf leaves Edit and Remove to the watch's own page, unless they are the likely next step.
func (s *site) rowOf(w *dispatcher.Watch, now time.Time) card {
	c := s.cardOf(w, now)
	if w.Status == dispatcher.Failing || w.Status == dispatcher.Invalid {
		if detail, err := s.dispatcher.Detail(w.ID); err == nil {
			c.offerEdit(&detail)
			s.offerSignIn(&c, &detail)
		}
	}
	if c.Group == isRetired || w.Status == dispatcher.Invalid {
		c.Buttons = append(c.Buttons, s.removeButton(w))
	}
	return c
}

// happened is when w's news was seen or, once that is read, when w retired.
func happened(w *dispatcher.Watch) time.Time {
	if w.News != nil && groupOf(w) == hasNews {
		return w.News.ObservedAt
	}
	return *cmp.Or(w.RetiredAt, &time.Time{})
}

// matches reports whether each of the words is somewhere in what is shown of w.
func matches(w *dispatcher.Watch, words []string, now time.Time) bool {
	if len(words) == 0 {
		return true
	}
	parts := []string{w.ID, w.Title, w.Question, searchable(w.Link), searchable(w.Page), present.State(*w), string(groupOf(w)), w.LastError, w.Seen}
	parts = append(parts, terms.Delays(*w, now)...)
	if present.IsUndelivered(*w) {
		parts = append(parts, "undelivered")
	}
	if w.Unread && w.News != nil {
		parts = append(parts, "unread", w.News.Body)
	}
	text := loosely(strings.Join(parts, "\n"))
	return !slices.ContainsFunc(words, func(term string) bool { return !strings.Contains(text, term) })
}

// searchable is an address with its words spelled out, and no credential to be guessed at.
func searchable(address string) string {
	address = shownAddress(address)
	words, _ := url.QueryUnescape(address) // empty if it has a stray %
	return address + "\n" + words
}

// loosely is text without the capitals, accents and curly marks that nobody types into a filter.
func loosely(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r), strings.ContainsRune(`'‘’ʼ"“”`, r):
			return -1
		case unicode.Is(unicode.Pd, r):
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
}

package dashboard

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"apollobar/dispatcher"
	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/watch"
	"apollobar/internal/locate"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/question"
)

// maxPlaces is how many changed lines are offered at once.
const maxPlaces = 40

// joiners stand between the values of the keys that leave places out.
var joiners = map[string]string{"ignore": ", ", "ignore_lines": "|"}

// places is what could be ignored of one diff.
type places struct {
	Places []place
	// Trouble is why the line that was clicked is not among them.
	Trouble trouble
}

type place struct {
	locate.Place
	Clicked bool
}

// offerIgnoring lets the lines of a diff be clicked.
func (s *site) offerIgnoring(n *news, w *dispatcher.Detail, key string) {
	if n.Diff && whyLocked(w) == "" {
		n.Places, n.Ignore = s.href(watchPath(w.ID)+"/places")+"&news="+url.QueryEscape(key), s.href(watchPath(w.ID)+"/ignore")
	}
}

// findPlaces reads the page, to show all that would be hidden with each line of a diff.
func (s *site) findPlaces(r *http.Request) outcome {
	w, refusal := s.editable(r)
	if refusal != nil {
		return *refusal
	}
	all := append(slices.Clip(w.EarlierNews), *cmp.Or(w.News, &dispatcher.News{}))
	at := slices.IndexFunc(all, func(n dispatcher.News) bool { return n.Key == r.URL.Query().Get("news") })
	if at < 0 {
		return refused(http.StatusNotFound, "that news is no longer kept; reload the page")
	}
	diff := evidence(cmp.Or(w.WholeNews[all[at].Key], all[at].Body), true).Lines
	var clicked string
	if i, err := strconv.Atoi(r.PostForm.Get("line")); err == nil && i >= 0 && i < len(diff) {
		clicked = followed(diff[i].Text, changesOf(diff))
	}
	lines := []string{clicked}
	for _, l := range diff {
		if l.Change == "added" && len(lines) < maxPlaces {
			lines = append(lines, l.Text)
		}
	}
	for _, later := range all[at+1:] {
		changes := changesOf(evidence(cmp.Or(w.WholeNews[later.Key], later.Body), true).Lines)
		for i := range lines {
			lines[i] = followed(lines[i], changes)
		}
	}
	seen := s.dispatcher.KeptText(w.ID)
	found, err := readPart(r.Context(), s, w.Draft, func(ctx context.Context, p *document.Part) (places, error) { return placesOf(ctx, p, seen, lines) })
	if err != nil {
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	}
	return s.fragment("places", found)
}

// placesOf finds where some lines of the text that was seen are now. The first is the one that was clicked, or empty.
func placesOf(ctx context.Context, p *document.Part, seen string, lines []string) (found places, err error) {
	text, err := p.Text()
	if err != nil {
		return found, err
	}
	since := prose.Diff(seen, text)
	for i, l := range lines {
		own, err := locate.Ignore(ctx, p, "", []string{followed(l, since)})
		if err != nil && i == 0 {
			found.Trouble = troubleOf(terms, "", problem.From(err))
		}
		for _, one := range own {
			if !slices.ContainsFunc(found.Places, func(known place) bool { return known.Value == one.Value }) {
				for j, hidden := range one.Hides {
					one.Hides[j] = shown(hidden)
				}
				found.Places = append(found.Places, place{one, i == 0})
			}
		}
	}
	return found, ctx.Err()
}

// ignorePlaces makes a new question, whose baseline is the page as it is now. What else has changed since the last check is news.
func (s *site) ignorePlaces(r *http.Request) outcome {
	s.saving.Lock()
	defer s.saving.Unlock()
	w, refusal := s.editable(r)
	if refusal != nil {
		return *refusal
	}
	draft, name := w.Draft, present.Name(w.Watch)
	for key, joiner := range joiners {
		for _, value := range r.PostForm[key] {
			if was := draft.Get(key); !strings.Contains(joiner+was+joiner, joiner+value+joiner) {
				draft.Set(key, strings.TrimPrefix(was+joiner+value, joiner))
			}
		}
	}
	if draft.YAML() == w.Draft.YAML() {
		return outcome{Text: name + " ignores no more than it did."}
	}
	// In this order, a change between the two is left for the next check.
	next, err := s.tryCleanly(r.Context(), w.ID, &draft)
	if err != nil {
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	}
	last, err := s.tryCleanly(r.Context(), w.ID, nil)
	update := dispatcher.Request{Action: dispatcher.Update, ID: w.ID, Draft: &draft, Memory: &next.Memory}
	if err == nil {
		update.Untold = withoutIgnored(last, next.Baseline)
		_, err = s.dispatcher.Do(r.Context(), update)
	}
	switch {
	case err != nil:
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	case update.Untold != nil:
		return outcome{Text: name + " ignores that from now on. The page has changed in other ways too, and that is news."}
	case w.Status == dispatcher.Retired:
		return outcome{Text: name + " is watching again, and ignores that from now on."}
	}
	return outcome{Text: name + " ignores that from now on."}
}

// tryCleanly tries a watch, or a draft in its place. A check that fails is an error.
func (s *site) tryCleanly(ctx context.Context, id string, draft *watch.Draft) (*question.Result, error) {
	reply, err := s.dispatcher.Do(ctx, dispatcher.Request{Action: dispatcher.Try, ID: id, Draft: draft})
	if err == nil && reply.Check.Failure != nil {
		err = reply.Check.Failure.Problem
	}
	return reply.Check, err
}

// withoutIgnored returns what is left of a check's news without the lines that the next baseline leaves out, or nil.
func withoutIgnored(r *question.Result, next question.Baseline) *question.Result {
	if !r.Met {
		return nil
	}
	kept, known := next.KeptText()
	changes := changesOf(linesOf(cmp.Or(r.Whole, r.Evidence), true))
	if !known || changes == nil {
		return r
	}
	isKept := map[string]bool{}
	for _, change := range prose.Diff("", kept) {
		for _, passage := range change.Added {
			isKept[passage] = true
		}
	}
	// What was cut or masked cannot be looked up, and what is in doubt is news.
	isPartial := func(l string) bool {
		return len(l) > document.MaxLine || strings.Contains(l, "…") || strings.Contains(l, plain.Hidden)
	}
	var left []string
	for _, change := range changes {
		became, inDoubt := successors(change), slices.ContainsFunc(slices.Concat(change.Removed, change.Added), isPartial)
		for i, l := range change.Removed {
			if inDoubt || became[i] == "" || isKept[became[i]] {
				left = append(left, "- "+l)
			}
		}
		for _, l := range change.Added {
			if inDoubt || isKept[l] {
				left = append(left, "+ "+l)
			}
		}
	}
	if left == nil {
		return nil
	}
	const maxMessage = 1500
	whole := strings.Join(left, "\n")
	if r.Evidence, r.Whole = plain.Shorten(whole, maxMessage), ""; r.Evidence != whole {
		r.Whole = whole
	}
	return r
}

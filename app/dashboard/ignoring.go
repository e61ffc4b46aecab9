package dashboard

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"apollobar/dispatcher"
	"apollobar/internal/lazy"
	"apollobar/internal/plain"
	"apollobar/internal/present"
)

const ignoreLinesKey = "ignore_lines"

// rule is a kind of changed line that can be ignored from now on.
type rule struct {
	pattern string
	// Words describe the kind, and Lines are the places in the diff of those that are of it.
	Words, Lines, Href string
}

var figure = lazy.Regexp(`\d+(?:[.,:]\d+)*`)

// shapeOf matches the line whatever its numbers are.
func shapeOf(text string) string {
	between := figure().Split(text, -1)
	for i := range between {
		between[i] = regexp.QuoteMeta(between[i])
	}
	return "^" + strings.Join(between, `\d[\d.,:]*`) + "$"
}

// ruleFor prefers the narrowest kind that also holds what the line replaced, or was replaced by.
func ruleFor(l line, diff []line) rule {
	r := rule{pattern: shapeOf(l.Text), Words: "“" + l.Text + "”"}
	if figure().MatchString(l.Text) {
		r.Words += ", with any numbers"
	}
	words, label := strings.Fields(l.Text), ""
	for _, other := range diff {
		if other.Change == "" || other.Change == l.Change {
			continue
		}
		if shapeOf(other.Text) == r.pattern {
			return r
		}
		theirs, n := strings.Fields(other.Text), 0
		for n < min(len(words), len(theirs)) && words[n] == theirs[n] && !figure().MatchString(words[n]) && (n == 0 || !strings.HasSuffix(words[n-1], ":")) {
			n++
		}
		if start := strings.Join(words[:n], " "); (n > 1 || strings.HasSuffix(start, ":")) && len(start) > len(label) {
			label = start
		}
	}
	if label == "" {
		return r
	}
	r = rule{pattern: "^" + regexp.QuoteMeta(label), Words: "“" + label + " …”"}
	if !strings.HasSuffix(label, ":") {
		r.pattern += `\s`
	}
	return r
}

func rulesFor(diff []line) (rules []rule) {
	for i, l := range diff {
		// A line that was cut, masked or taken out of JSON is not as the page has it.
		if l.Change == "" || l.Text == "" || strings.Contains(l.Text, "…") || strings.Contains(l.Text, plain.Hidden) || strings.ContainsAny(l.Text[:1], `"{[`) {
			continue
		}
		r := ruleFor(l, diff)
		at := slices.IndexFunc(rules, func(known rule) bool { return known.pattern == r.pattern })
		if at < 0 {
			at, rules = len(rules), append(rules, r)
		}
		rules[at].Lines += " " + strconv.Itoa(i)
	}
	return rules
}

// offerRules lets the lines of a diff be ignored, unless they already are.
func (s *site) offerRules(n *news, w *dispatcher.Detail) {
	if n == nil || !n.Diff || whyLocked(w) != "" {
		return
	}
	for _, r := range rulesFor(n.Lines) {
		if !ignores(w, r.pattern) {
			r.Href = s.href(watchPath(w.ID)+"/ignore") + "&lines=" + url.QueryEscape(r.pattern)
			n.Rules = append(n.Rules, r)
		}
	}
}

func ignores(w *dispatcher.Detail, pattern string) bool {
	return strings.Contains("|"+w.Draft.Get(ignoreLinesKey)+"|", "|"+pattern+"|")
}

// ignoreLines adds a pattern to a watch's ignore_lines. That makes a new question, whose baseline is the page as it is now.
func (s *site) ignoreLines(r *http.Request) outcome {
	s.saving.Lock()
	defer s.saving.Unlock()
	w, err := s.dispatcher.Detail(r.PathValue("id"))
	pattern, name := r.URL.Query().Get("lines"), present.Name(w.Watch)
	switch {
	case err != nil:
		return notFound(err)
	case whyLocked(&w) != "":
		return refused(http.StatusForbidden, whyLocked(&w))
	case pattern == "":
		return refused(http.StatusBadRequest, "no line was named; reload the page")
	case ignores(&w, pattern):
		return outcome{Text: name + " already ignores such lines."}
	}
	draft := w.Draft
	draft.Set(ignoreLinesKey, strings.TrimPrefix(draft.Get(ignoreLinesKey)+"|"+pattern, "|"))
	req := dispatcher.Request{Action: dispatcher.Try, ID: w.ID, Draft: &draft}
	reply, err := s.dispatcher.Do(r.Context(), req)
	if err == nil {
		err = s.vetIgnoring(r, &w, pattern, reply)
	}
	if err == nil {
		req.Action, req.Memory = dispatcher.Update, &reply.Check.Memory
		reply, err = s.dispatcher.Do(r.Context(), req)
	}
	switch {
	case err != nil:
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	case w.Status == dispatcher.Retired && reply.Watch.Status != dispatcher.Retired:
		return outcome{Text: name + " is watching again, and ignores such lines."}
	}
	return outcome{Text: name + " ignores such lines from now on."}
}

// vetIgnoring refuses a pattern that would do nothing, or a new baseline that would swallow a change not yet told.
func (s *site) vetIgnoring(r *http.Request, w *dispatcher.Detail, pattern string, tried dispatcher.Reply) error {
	if failure := tried.Check.Failure; failure != nil {
		return terms.Trouble(failure.Text, failure.Problem)
	}
	whole, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return err
	}
	// The diff shows a long line by its sentences.
	left, _ := tried.Check.Memory.Baseline.KeptText()
	sentences := strings.Split(strings.ReplaceAll(left, ". ", ".\n"), "\n")
	if slices.ContainsFunc(sentences, whole.MatchString) {
		return &present.Trouble{Cause: "those words are part of a longer paragraph", Cure: "choose Edit… and leave all of it out, or read another part"}
	}
	if w.Status == dispatcher.Retired {
		return nil
	}
	now, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: dispatcher.Try, ID: w.ID})
	if err != nil {
		return err
	}
	other := func(l line) bool { return !whole.MatchString(l.Text) }
	if now.Check.Failure != nil || now.Check.Met && slices.ContainsFunc(evidence(now.Check.Evidence, true).Lines, other) {
		return &present.Trouble{Cause: "the page may have changed in other ways too", Cure: "press Run Now to be told of that, and then ignore the line"}
	}
	return nil
}

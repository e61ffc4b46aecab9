package dashboard

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"apollobar/dispatcher"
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

var (
	figure = plain.Pattern(`\d+(?:[.,:]\d+)*`)
	// calendar has the words that come and go with the numbers of a date or a time.
	calendar = plain.Pattern(`(?i)^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?$|^(today|yesterday|st|nd|rd|th|am|pm|(sec|second|min|minute|hour|day|week)s?)$|` +
		`^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)$`)
	token = plain.Pattern(`\d+(?:[.,:]\d+)*|\pL+|.`)
)

// shapeOf matches the line whatever its numbers, and the date that they give, are.
func shapeOf(text string) string {
	hasFigure := figure().MatchString(text)
	return "^" + token().ReplaceAllStringFunc(text, func(piece string) string {
		switch {
		case figure().MatchString(piece):
			return `\d[\d.,:]*`
		case hasFigure && calendar().MatchString(piece):
			return `\pL+`
		}
		return regexp.QuoteMeta(piece)
	}) + "$"
}

// ruleFor prefers the narrowest kind that also holds what the line replaced, or was replaced by.
func ruleFor(l line, diff []line) rule {
	r := rule{pattern: shapeOf(l.Text), Words: "“" + l.Text + "”"}
	if figure().MatchString(l.Text) {
		r.Words += ", with any numbers"
	}
	if strings.Contains(r.pattern, `\pL+`) {
		r.Words += " or date"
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
	var missed []string
	if err == nil {
		missed, err = s.vetIgnoring(r, &w, pattern, reply)
	}
	if err == nil {
		req.Action, req.Memory = dispatcher.Update, &reply.Check.Memory
		reply, err = s.dispatcher.Do(r.Context(), req)
	}
	switch {
	case err != nil:
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	case w.Status == dispatcher.Retired && reply.Watch.Status != dispatcher.Retired:
		o := outcome{Text: name + " is watching again, and ignores such lines.", Stays: missed != nil}
		if o.Stays {
			o.Text += " While it was retired, the page changed in other ways too: " + plain.Line(strings.Join(missed, ", "), 400)
		}
		return o
	}
	return outcome{Text: name + " ignores such lines from now on."}
}

// vetIgnoring refuses a pattern that would do nothing, or a new baseline that would swallow a change not yet told.
// A retired watch will tell of none, so its other changes are returned.
func (s *site) vetIgnoring(r *http.Request, w *dispatcher.Detail, pattern string, tried dispatcher.Reply) (missed []string, err error) {
	if failure := tried.Check.Failure; failure != nil {
		return nil, terms.Trouble("", failure.Problem)
	}
	whole, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return nil, err
	}
	// The diff shows a long line by its sentences.
	left, _ := tried.Check.Memory.Baseline.KeptText()
	sentences := strings.Split(strings.ReplaceAll(left, ". ", ".\n"), "\n")
	if slices.ContainsFunc(sentences, whole.MatchString) {
		return nil, &present.Trouble{Cause: "those words are part of a longer paragraph", Cure: "choose Edit… and leave all of it out, or read another part"}
	}
	now, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: dispatcher.Try, ID: w.ID})
	if err != nil {
		return nil, err
	}
	if now.Check.Met {
		for _, l := range evidence(now.Check.Evidence, true).Lines {
			if !whole.MatchString(l.Text) {
				missed = append(missed, strings.TrimSpace(l.Change+" “"+l.Text+"”"))
			}
		}
	}
	if w.Status != dispatcher.Retired && (now.Check.Failure != nil || missed != nil) {
		return nil, &present.Trouble{Cause: "the page may have changed in other ways too", Cure: "press Run Now to be told of that, and then ignore the line"}
	}
	return missed, nil
}

package importing

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"apollobar/internal/plain"
)

// job takes the name of the watch's folder, which a backup may have.
func (s *store) job(definition []byte, folder string, line int) *job {
	j, w := newJob(line), detectionWatch{TellsAdded: true, TellsRemoved: true, TellsReplaced: true}
	if err := json.Unmarshal(definition, &w); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			j.refuse("its %s is not as changedetection.io writes it", named(wrong.Field))
		}
		j.refuse("it cannot be read")
	}
	s.addShared(&w)
	j.setName(cmp.Or(w.Title, w.PageTitle))
	j.setAddress(strings.TrimPrefix(w.URL, "source:"))
	j.setLink(w.Link)
	j.refuseUnlike(&w)
	if j.reason != "" {
		return j
	}
	s.takeRequest(j, &w, folder)
	s.takeSchedule(j, &w)
	switch w.Processor {
	case "", "text_json_diff":
		s.takePart(j, &w)
		j.takeLines(&w)
	case "restock_diff":
		s.takeRestock(j, &w, folder)
	default:
		j.refuse("a watch has nothing like its processor, %s", named(w.Processor))
	}
	return j
}

// addShared gives w what its tags and the settings add.
func (s *store) addShared(w *detectionWatch) {
	all := s.Settings.Application
	if w.Include == nil {
		w.Include = []string{w.Filter}
	}
	shared := []*detectionWatch{{IgnoreText: all.IgnoreText, Subtract: all.Subtract}}
	for _, id := range w.Tags {
		if tag := s.tag(id); tag != nil {
			shared = append(shared, tag)
		}
	}
	lists := func(w *detectionWatch) []*[]string {
		return []*[]string{&w.Include, &w.Subtract, &w.IgnoreText, &w.KeepText, &w.Extract, &w.Triggers, &w.Blockers}
	}
	for _, other := range shared {
		for i, list := range lists(other) {
			for _, item := range *list {
				// What is shared is repeated for each watch, so a small file could fill the memory.
				if s.shared += len(item) + 16; s.shared > maxJSON {
					s.mistake = tooLarge()
					return
				}
			}
			*lists(w)[i] = append(*lists(w)[i], *list...)
		}
		w.Muted, w.Overrides, w.Intent = w.Muted || other.Muted, w.Overrides || other.Overrides, cmp.Or(w.Intent, other.Intent)
	}
	for _, list := range lists(w) {
		*list = tidy(*list)
	}
	w.Proxy = cmp.Or(w.Proxy, s.Settings.Requests.Proxy)
	if w.FetchBackend == "" || w.FetchBackend == "system" {
		w.FetchBackend = all.FetchBackend
	}
}

// tidy returns each item once, without the blank ones.
func tidy(items []string) (kept []string) {
	seen := map[string]bool{"": true}
	for _, item := range items {
		if item = strings.TrimSpace(item); !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}

var (
	template     = plain.Pattern(`\{\{.*\}\}|\{%`)
	hasCondition = plain.Pattern(`"operator":\s*"(?:[^N"]|N[^o])`) // an empty row has "None"
)

// refuseUnlike leaves out a watch that does what none of ours can.
func (j *job) refuseUnlike(w *detectionWatch) {
	hasSteps := slices.ContainsFunc(w.Steps, func(step struct{ Operation string }) bool {
		return !slices.Contains([]string{"", "Choose one", "Goto site"}, step.Operation)
	})
	switch {
	case w.Paused:
		j.refuse("it is paused; resume it there, and import again")
	case w.Muted:
		j.refuse("it is muted, and a watch always tells; unmute it there, and import again")
	case strings.HasPrefix(w.URL, "source:"):
		j.refuse("it compares the page's source, and a watch reads what the page shows")
	case slices.ContainsFunc(slices.AppendSeq([]string{w.URL, w.Body}, maps.Values(w.Headers)), template().MatchString):
		j.refuse("its request is a template, which a watch would send as it is")
	case w.Proxy != "" && w.Proxy != "no-proxy":
		j.refuse(ownProxy)
	case w.usesBrowser() && (hasSteps || strings.TrimSpace(w.Script) != ""):
		j.refuse("it has browser steps or a script, and a watch only opens a page")
	case len(w.Extract) > 0:
		j.refuse("it extracts pieces of lines, and keep_lines keeps whole ones")
	case hasCondition().Match(w.Conditions):
		j.refuse("it has conditions, which must be written anew, as with below or contains")
	case w.Intent != "":
		j.refuse("a model decides what it tells; write that as a question for ask")
	case w.Sorts, w.DropsRepeats, w.OnlyUnique, w.TellsAdded != w.TellsRemoved, w.TellsAdded != w.TellsReplaced:
		j.refuse("it tells only some kinds of change, and a watch tells all; new_item tells only what was added")
	case w.PriceData == "accepted":
		j.refuse(anyPrice)
	}
}

const anyPrice = "it tells each change of a price; add a watch with drops, below or in_stock in its place"

func (w *detectionWatch) usesBrowser() bool {
	return w.FetchBackend != "" && w.FetchBackend != "html_requests"
}

func (s *store) takeRequest(j *job, w *detectionWatch, folder string) {
	for name, value := range s.Settings.Headers {
		// Early versions wrote these four into every file, and later ones delete them.
		if !slices.Contains([]string{"User-Agent", "Accept", "Accept-Encoding", "Accept-Language"}, name) {
			j.setHeader(name, value)
		}
		if s.shared += len(name) + len(value) + 16; s.shared > maxJSON {
			s.mistake = tooLarge()
			return
		}
	}
	for name, value := range w.Headers {
		j.setHeader(name, value)
	}
	for line := range strings.Lines(string(s.read(folder + "/headers.txt"))) {
		if name, value, ok := strings.Cut(line, ":"); ok && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			j.setHeader(name, value)
		}
	}
	if w.IgnoresStatus {
		j.note(errorsCount)
	}
	if w.usesBrowser() { // which sends no body
		j.draft.Set("render", "true")
		w.Method, w.Body = "", ""
	}
	j.setRequest(w.Method, w.Body)
}

func (s *store) takeSchedule(j *job, w *detectionWatch) {
	const shortest, usual = 10, 3 * 60 * 60
	own, all := w.schedule, s.Settings.Requests.schedule
	if w.UsesDefaultSchedule {
		own = all
	}
	seconds := int(min(max(cmp.Or(own.seconds(), all.seconds(), usual), shortest), (365 * 24 * time.Hour).Seconds()))
	for _, unit := range []struct {
		seconds int
		sign    string
	}{{24 * 60 * 60, "d"}, {60 * 60, "h"}, {60, "m"}, {1, "s"}} {
		if seconds%unit.seconds == 0 {
			j.draft.Set("every", fmt.Sprint(seconds/unit.seconds, unit.sign))
			break
		}
	}
	if own.Limit.Enabled {
		j.note("it is checked at all hours; to limit those, give it a cron in place of every")
	}
}

func (s *store) takePart(j *job, w *detectionWatch) {
	var parts []part
	var programs, ignored []string
	for _, filter := range w.Include {
		switch kind, rest, _ := strings.Cut(filter, ":"); kind {
		case "jq", "jqraw":
			programs = append(programs, rest)
		case "json":
			programs = append(programs, jsonPathToJQ(rest))
		default:
			parts = append(parts, partOf(filter))
		}
	}
	all := either(parts)
	switch {
	case slices.Contains(programs, ""):
		j.refuse("its JSONPath must be written anew, for jq")
	case programs != nil && parts != nil, parts != nil && all == part{}:
		j.refuse("its filters cannot be written as one")
	case programs != nil:
		j.setPrograms(programs, ", ")
		return
	case parts != nil && s.Settings.Application.ShowsLinks:
		j.compareAttributes(&all, "href")
	}
	for _, filter := range w.Subtract {
		ignored = append(ignored, partOf(filter).selector())
	}
	j.setPart(all, ignored)
}

func partOf(filter string) part {
	if kind, rest, _ := strings.Cut(filter, ":"); kind == "xpath" || kind == "xpath1" {
		return xpathPart(rest, nil)
	}
	if strings.HasPrefix(filter, "/") {
		return xpathPart(filter, nil)
	}
	return cssPart(filter, nil)
}

func (j *job) takeLines(w *detectionWatch) {
	j.draft.Set("keep_lines", j.anyText(w.KeepText))
	j.draft.Set("ignore_lines", j.anyText(w.IgnoreText))
	// There as here, a change is kept until these let it be told.
	if len(w.Triggers) > 0 {
		j.draft.Set("matches", "(?i)"+j.anyText(w.Triggers))
	}
	switch {
	case len(w.Blockers) == 1 && !slashed().MatchString(w.Blockers[0]):
		j.draft.Set("lacks", w.Blockers[0])
	case len(w.Blockers) > 0:
		j.refuse("it waits for several texts or a pattern to go, and lacks takes one phrase")
	}
}

var slashed = plain.Pattern(`^/(.+)/([a-z]*)$`)

// anyText is an expression that is to be matched in any case, for phrases and /expressions/.
func (j *job) anyText(texts []string) string {
	var patterns []string
	for _, text := range texts {
		switch m := slashed().FindStringSubmatch(text); {
		case m == nil:
			patterns = append(patterns, regexp.QuoteMeta(text))
		case m[2] == "" || m[2] == "i":
			patterns = append(patterns, j.pattern(m[1]))
		default:
			j.refuse("its regular expression has flags, with which it may span lines")
		}
	}
	return anyOf(patterns)
}

func (s *store) takeRestock(j *job, w *detectionWatch, folder string) {
	var own struct {
		Restock *restock `json:"restock_diff"`
	}
	_ = json.Unmarshal(s.read(folder+"/restock_diff.json"), &own) // few watches have one
	oldest := &restock{FollowsPrice: w.FollowsPrice}
	if w.InStockOnly {
		oldest.Stock = "in_stock_only"
	}
	switch r := cmp.Or(own.Restock, w.Restock, oldest); {
	case r.FollowsPrice, w.Overrides:
		j.refuse(anyPrice)
	case r.Stock != "in_stock_only":
		j.refuse("it also tells when the product sells out, and in_stock tells only its return")
	}
	j.draft.Set("changes", "")
	j.draft.Set("in_stock", "true")
}

package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/question"
	"apollobar/notifiers"
)

// Verdict is what came of adding, trying or running a watch.
type Verdict string

// The verdicts. From Failed on, a Report has an Error.
const (
	Resolved    Verdict = "resolved"
	NotYet      Verdict = "not_yet"
	Unchecked   Verdict = "unchecked"
	Failed      Verdict = "error"
	Refused     Verdict = "refused"
	Undelivered Verdict = "undelivered"
	Expired     Verdict = "expired"
	Retired     Verdict = "retired"
)

// Report is the JSON of `add` and `run`. Seen, Why and Evidence quote the source, and so may an Error.
type Report struct {
	Verdict Verdict `json:"verdict"`
	// Summary is the verdict as a sentence.
	Summary string `json:"summary"`
	// Met says that the check found the condition true, whatever became of the news.
	Met bool `json:"met"`
	// Unsure says that the Error is a yes that may be about something else.
	Unsure   bool     `json:"unsure,omitempty"`
	Seen     string   `json:"seen"`
	Why      string   `json:"why"`
	Evidence string   `json:"evidence"`
	Error    *Trouble `json:"error"`
	// Found is set by the check of a new watch on a shop's page, if it chose a part to read or the product has variants.
	Found *question.Found `json:"found,omitempty"`
	// Watch is nil unless it is in watches.yaml.
	Watch *dispatcher.Watch `json:"watch"`
}

func (r Report) ending(verdict Verdict, trouble *Trouble, format string, args ...any) Report {
	r.Verdict, r.Error, r.Summary = verdict, trouble, fmt.Sprintf(format, args...)
	return r
}

// Refused reports on a request that was not carried out.
func (t Terms) Refused(err error) Report {
	return Report{}.ending(Refused, t.Refusal(err), "That could not be done.")
}

// Checked reports on a check that sends nothing. Here and below, name is what to call the watch.
func (t Terms) Checked(name string, result question.Result) Report {
	r := Report{Met: result.Met, Seen: result.Seen, Why: result.Why, Evidence: result.Evidence, Found: result.Found}
	switch {
	case result.Failure != nil && result.Failure.Doubt != 0:
		r.Unsure = true
		return r.ending(Failed, t.Trouble("", result.Failure.Problem), "%s is unsure.", name)
	case result.Failure != nil:
		return Report{}.ending(Failed, t.Trouble("", result.Failure.Problem), "%s could not be checked.", name)
	case result.Met:
		return r.ending(Resolved, nil, "%s is true now. Nothing was sent.", name)
	}
	return r.ending(NotYet, nil, "Not yet for %s.", name)
}

// Ran reports on a Run.
func (t Terms) Ran(name string, reply dispatcher.Reply, now time.Time) (r Report) {
	w := reply.Watch
	if w == nil {
		return t.Refused(fmt.Errorf("%s was removed meanwhile", name))
	}
	if reply.Check != nil {
		r = t.Checked(name, *reply.Check)
	}
	switch r.Watch = w; {
	case w.Status == dispatcher.Invalid:
		return r.ending(Failed, t.Trouble(w.LastError, w.Problem), "%s cannot be checked.", name)
	case r.Verdict == Failed:
		return r
	case IsUndelivered(*w):
		return r.ending(Undelivered, &Trouble{Cause: strings.Join(t.Delays(*w, now), "\n")}, "%s is not delivered yet.", name)
	case w.RetiredReason == dispatcher.Expired && !r.Met:
		return r.ending(Expired, &Trouble{"its time is over", "to go on watching, move " + t.Key("until", ""), "until"}, "%s has expired.", name)
	case w.RetiredReason == dispatcher.Manual:
		return r.ending(Retired, &Trouble{Cause: "it was not checked", Cure: "arm it again with " + t.Action(dispatcher.Revive, w.ID)}, "%s is retired.", name)
	case r.Verdict == NotYet:
		return r
	case reply.Unchanged:
		return r.ending(Resolved, nil, "%s resolved %s and is retired. Nothing was sent again.", name, Ago(*w.RetiredAt, now))
	case !reply.Told && w.Status == dispatcher.Retired:
		return r.ending(Resolved, nil, "%s had resolved before, so nothing was sent. It is retired.", name)
	case !reply.Told:
		return r.ending(Resolved, nil, "%s is still true, so nothing was sent. It goes on watching.", name)
	case w.Status == dispatcher.Retired:
		return r.ending(Resolved, nil, "Delivered. %s is retired.", name)
	}
	return r.ending(Resolved, nil, "You have been told. %s goes on watching.", name)
}

// Done reports on a Retire, Revive, Dismiss or Remove.
func (t Terms) Done(action dispatcher.Action, name string, reply dispatcher.Reply) string {
	if action == dispatcher.Revive {
		return strings.TrimSpace(t.done(action, name, reply) + " " + t.StillPaused(reply.Watch, time.Now()))
	}
	return t.done(action, name, reply)
}

func (t Terms) done(action dispatcher.Action, name string, reply dispatcher.Reply) string {
	switch {
	case action == dispatcher.Remove:
		return "Removed " + name + "."
	case action == dispatcher.Dismiss && reply.Unchanged:
		return name + " has no news to dismiss."
	case action == dispatcher.Dismiss:
		return "Dismissed the news of " + name + "."
	case reply.Accepted:
		return "Accepted the page of " + name + " as it now is. If it is still true, you will be told."
	case action == dispatcher.Revive && reply.Unchanged:
		return name + " is not retired, so nothing changed."
	case action == dispatcher.Revive && reply.Watch != nil && slices.Contains(reply.Watch.Conditions, "ask"):
		return "Revived " + name + ". You will be told of a new proof, and not of the same one."
	case action == dispatcher.Revive:
		return "Revived " + name + ". If it is still true, you will be told again."
	case reply.Unchanged:
		return name + " was already retired."
	}
	return "Retired " + name + ". To undo: " + t.Action(dispatcher.Revive, name)
}

// Tested reports on a test message, beside the name of its channel. lookFor, if given, says where one that was sent will be.
func Tested(result notifiers.Result, lookFor string) string {
	switch {
	case result.Outcome == notifiers.Failed:
		return "Not sent. " + Sentence(result.Error)
	case result.Outcome != notifiers.Sent:
		return "It may not have arrived. " + Sentence(result.Error)
	case result.Proof == notifiers.Verified:
		return strings.TrimSpace("Sent and verified. " + lookFor)
	}
	return "Sent and accepted. " + cmp.Or(lookFor, "See whether it arrived.")
}

// Found says which part of a shop's page a first check chose to read, or "" if it chose none.
func Found(found *question.Found) string {
	if found == nil || found.Select == "" {
		return ""
	}
	var keys []string
	found.Keys(func(key, value string) { keys = append(keys, fmt.Sprintf("%s: '%s'", key, value)) })
	return plain.Line(found.Shows+" on the page, which the watch reads with "+strings.Join(keys, " and "), 600)
}

// Variants lists a product's variants with their stock, a line each.
func Variants(found *question.Found) string {
	const most = 40
	if found == nil {
		return ""
	}
	var lines []string
	for _, v := range found.Variants[:min(len(found.Variants), most)] {
		lines = append(lines, strings.TrimSpace(v.String()+" "+v.Price))
	}
	if more := len(found.Variants) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// Items lists the first few of a list that was found, a line each, and then any feed that the page has.
func Items(found *question.Found) string {
	if found == nil {
		return ""
	}
	lines := found.Items
	if found.Feed != "" {
		lines = append(slices.Clip(lines), "The page also has a feed, which may last longer: "+found.Feed)
	}
	return strings.Join(lines, "\n")
}

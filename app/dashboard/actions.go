package dashboard

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/notifiers"
)

// actOnWatch takes only the actions that leave a definition as it is, or delete it whole.
func (s *site) actOnWatch(r *http.Request) outcome {
	action := dispatcher.Action(r.PathValue("action"))
	switch action {
	case dispatcher.Run, dispatcher.Retire, dispatcher.Revive, dispatcher.Dismiss, dispatcher.MarkRead, dispatcher.Remove:
	default:
		return refused(http.StatusNotFound, "the dashboard has no such action; reload the page")
	}
	before, err := s.dispatcher.Detail(r.PathValue("id"))
	if err != nil {
		return refused(http.StatusNotFound, goneText)
	}
	reply, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: action, ID: before.ID})
	if err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	name := "“" + plain.Line(before.Title, 60) + "”"
	switch action {
	case dispatcher.Run:
		return ran(name, reply)
	case dispatcher.Retire:
		return done("Retired %s.", name)
	case dispatcher.Revive:
		return done("Watching %s again.", name)
	case dispatcher.Dismiss:
		return done("Dismissed the news of %s.", name)
	case dispatcher.Remove:
		return outcome{Text: "Removed " + name + ".", Next: s.href("/")}
	}
	return outcome{}
}

func ran(name string, reply dispatcher.Reply) outcome {
	w := cmp.Or(reply.Watch, &dispatcher.Watch{})
	failed := func(verdict, text string) outcome {
		return outcome{Failed: true, Text: fmt.Sprintf("%s %s. %s", name, verdict, sentence(shown(text)))}
	}
	for _, p := range w.Pending {
		if p.Kind != notifiers.Alert && p.Attempts > 0 {
			return failed("has news that was not delivered", present.Pending(p, time.Now()))
		}
	}
	switch check := reply.Check; {
	case w.Status == dispatcher.Invalid:
		return failed("cannot be checked", w.LastError)
	case reply.Unchanged:
		return done("%s is retired, so it was not checked.", name)
	case check == nil:
		return done("The news of %s was delivered.", name)
	case check.Failure != nil:
		return failed("could not be checked", check.Failure.Text)
	case check.Met && w.Repeat:
		return done("%s is true now. %s", name, sentence(shown(check.Why)))
	case check.Met:
		return done("%s has resolved. %s", name, sentence(shown(check.Why)))
	}
	return done("Not yet for %s. %s", name, sentence(shown(reply.Check.Why)))
}

func (s *site) dismissFault(r *http.Request) outcome {
	if _, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: dispatcher.DismissFaults, Key: r.PathValue("key")}); err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	return done("Dismissed.")
}

func (s *site) sendTest(r *http.Request) outcome {
	reply, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: dispatcher.SendTest, Channel: r.PostForm.Get("channel")})
	if err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	result := reply.Send
	rc := ""
	if result.RC != notifiers.NoRC {
		rc = fmt.Sprintf(" (rc %d)", result.RC)
	}
	switch {
	case result.Outcome == notifiers.Failed:
		return outcome{Failed: true, Text: "Not sent" + rc + ". " + sentence(shown(result.Error))}
	case result.Outcome != notifiers.Sent:
		return outcome{Failed: true, Text: "It may not have arrived" + rc + ". " + sentence(shown(result.Error))}
	case result.Proof == notifiers.Verified:
		return done("Sent and verified%s.", rc)
	}
	return done("Sent and accepted%s. See whether it arrived.", rc)
}

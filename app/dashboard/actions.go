package dashboard

import (
	"net/http"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/mac/notifycenter"
	"apollobar/internal/present"
	"apollobar/internal/system/desktop"
	"apollobar/notifiers"
)

// dropsNews is in the query of a Retire that was asked about first.
const dropsNews = "drops-news"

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
		return notFound(err)
	}
	name, drops := present.Name(before.Watch), action == dispatcher.Retire && present.IsUndelivered(before.Watch)
	if drops && !r.URL.Query().Has(dropsNews) {
		return refused(http.StatusConflict, name+" has just had news that is not delivered yet; to drop that, press Retire…")
	}
	reply, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: action, ID: before.ID})
	if err != nil {
		return refused(http.StatusConflict, termsFor(&before).Refusal(err).Error())
	}
	if drops {
		return outcome{Text: "Retired " + name + ". Its news will not be sent, but can still be read on its page."}
	}
	switch action {
	case dispatcher.Run:
		report := termsFor(&before).Ran(name, reply, time.Now())
		if report.Error != nil {
			o := outcome{Failed: true, Text: report.Summary + " " + sentence(report.Error.Error())}
			if report.Verdict == present.Failed || report.Verdict == present.Undelivered {
				o.While = "watch-" + before.ID
			}
			return o
		}
		return outcome{Text: strings.TrimSpace(report.Summary + " " + sentence(report.Why))}
	case dispatcher.MarkRead:
		return outcome{}
	case dispatcher.Remove:
		return outcome{Text: terms.Done(action, name, reply), Next: s.href("/")}
	}
	return outcome{Text: terms.Done(action, name, reply)}
}

func (s *site) dismissFault(r *http.Request) outcome {
	if _, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: dispatcher.DismissFaults, Key: r.PathValue("key")}); err != nil {
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	}
	return outcome{Text: "Dismissed."}
}

func (s *site) sendTest(r *http.Request) outcome {
	reply, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: dispatcher.SendTest, Channel: r.PostForm.Get("channel")})
	if err != nil {
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	}
	return outcome{Failed: reply.Send.Outcome != notifiers.Sent, Text: shown(present.Tested(*reply.Send, ""))}
}

// openNotificationSettings is done here, since a browser would first ask whether it may open another app.
func openNotificationSettings(r *http.Request) outcome {
	if err := desktop.OpenSettings(r.Context(), notifycenter.SettingsPane()); err != nil {
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	}
	return outcome{}
}

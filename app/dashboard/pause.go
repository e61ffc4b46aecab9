package dashboard

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/present"
)

// onDate is the dialog's choice that goes with a typed date.
const onDate = "date"

// PauseAddress is Address for asking how long to pause the watch id or, without one, all.
func (s *Server) PauseAddress(id string) (string, error) {
	path := "/"
	if id != "" {
		path = watchPath(id)
	}
	address, err := s.address(path)
	return address + "&pause", err
}

func (s *site) routePause(mux *http.ServeMux) {
	for _, action := range []dispatcher.Action{dispatcher.Pause, dispatcher.Resume} {
		mux.HandleFunc("POST /watch/{id}/"+string(action), s.command(s.pausing(action)))
	}
	for _, action := range []dispatcher.Action{dispatcher.PauseAll, dispatcher.ResumeAll} {
		mux.HandleFunc("POST /"+string(action), s.command(s.pausing(action)))
	}
	mux.HandleFunc("POST /"+string(dispatcher.MarkAllRead), s.command(s.markAllRead))
}

func (s *site) pausing(action dispatcher.Action) func(*http.Request) outcome {
	return func(r *http.Request) outcome {
		req := dispatcher.Request{Action: action, ID: r.PathValue("id"), Until: r.PostForm.Get("until")}
		if req.Until == onDate {
			if req.Until = strings.TrimSpace(r.PostForm.Get("date")); req.Until == "" {
				return refused(http.StatusBadRequest, "type when the pause is to end")
			}
		}
		reply, err := s.dispatcher.Do(r.Context(), req)
		if err != nil {
			return notFound(err)
		}
		name := req.ID
		if reply.Watch != nil {
			name = present.Name(*reply.Watch)
		}
		return outcome{Text: terms.Pausing(action, name, reply, time.Now())}
	}
}

func (s *site) markAllRead(r *http.Request) outcome {
	reply, err := s.dispatcher.Do(r.Context(), dispatcher.Request{Action: dispatcher.MarkAllRead})
	if err != nil {
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	}
	return outcome{Text: present.MarkedAllRead(reply)}
}

// buttonsOfAll are those of Active Watches that act on every watch.
func (s *site) buttonsOfAll(snapshot dispatcher.Snapshot) (buttons []button) {
	of := func(action dispatcher.Action) button {
		return button{ID: string(action), Label: present.Label(action), Href: s.href("/" + string(action))}
	}
	if present.OffersMarkAllRead(snapshot) {
		buttons = append(buttons, of(dispatcher.MarkAllRead))
	}
	if slices.ContainsFunc(snapshot.Watches, present.IsChecked) {
		buttons = append(buttons, of(dispatcher.PauseAll).askingHowLong("All watches, and any that you add meanwhile"))
	}
	return buttons
}

func (b button) askingHowLong(name string) button {
	b.Label, b.Pauses = b.Label+"…", plain.Line(name, 80)
	return b
}

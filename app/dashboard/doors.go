package dashboard

import (
	"errors"
	"net/http"

	"apollobar/internal/desktop"
	"apollobar/internal/notifycenter"
)

// ErrLocked is EditAddress's error for a watch that can be changed only in its file.
var ErrLocked = errors.New("this watch cannot be edited in the dashboard")

// WatchAddress is Address for the page of one watch.
func (s *Server) WatchAddress(id string) (string, error) { return s.address(watchPath(id)) }

// EditAddress is Address for the form of one watch.
func (s *Server) EditAddress(id string) (string, error) {
	w, err := s.dispatcher.Detail(id)
	if err != nil {
		return "", err
	}
	if whyLocked(&w) != "" {
		return "", ErrLocked
	}
	return s.address(watchPath(id) + "/edit")
}

// openNotificationSettings is done here, since a browser would first ask whether it may open another app.
func openNotificationSettings(r *http.Request) outcome {
	if err := desktop.OpenSettings(r.Context(), notifycenter.SettingsPane()); err != nil {
		return refused(http.StatusConflict, terms.Refusal(err).Error())
	}
	return outcome{}
}

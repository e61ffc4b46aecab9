package dashboard

import (
	"errors"
)

// ErrLocked is EditAddress's error for a watch that can be changed only in its file.
var ErrLocked = errors.New("this watch cannot be edited in the dashboard")

// Address is that of Active Watches. It holds the token, so keep it out of logs.
func (s *Server) Address() (string, error) { return s.address("/") }

// AddAddress is Address for Add Watch.
func (s *Server) AddAddress() (string, error) { return s.address("/add") }

// SettingsAddress is Address for Settings.
func (s *Server) SettingsAddress() (string, error) { return s.address(settingsPath) }

// WelcomeAddress is Address for the page that a first launch opens.
func (s *Server) WelcomeAddress() (string, error) { return s.address(welcomePath) }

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

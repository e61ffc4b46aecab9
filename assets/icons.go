// Package assets holds the files that are embedded in the programs.
package assets

import _ "embed"

//go:generate go run ../internal/tools/icons icons

// Icon is a state of the menu-bar icon.
type Icon int

// A sun on the horizon, the same with a dot, a red warning triangle, and a pause sign in place of the sun.
const (
	Plain Icon = iota
	Unread
	Alert
	Paused
	PausedUnread
)

var (
	//go:embed icons/plain.png
	plainPNG []byte
	//go:embed icons/unread.png
	unreadPNG []byte
	//go:embed icons/alert.png
	alertPNG []byte
	//go:embed icons/plain-template.png
	plainTemplate []byte
	//go:embed icons/unread-template.png
	unreadTemplate []byte
	//go:embed icons/paused.png
	pausedPNG []byte
	//go:embed icons/paused-unread.png
	pausedUnreadPNG []byte
	//go:embed icons/paused-template.png
	pausedTemplate []byte
	//go:embed icons/paused-unread-template.png
	pausedUnreadTemplate []byte
)

// PNG returns the icon in colours that read on a light and on a dark bar.
func (i Icon) PNG() []byte {
	switch i {
	case Unread:
		return unreadPNG
	case Alert:
		return alertPNG
	case Paused:
		return pausedPNG
	case PausedUnread:
		return pausedUnreadPNG
	default:
		return plainPNG
	}
}

// Template returns the icon at 2x for macOS to recolour, or nil for Alert,
// which must stay red.
func (i Icon) Template() []byte {
	switch i {
	case Unread:
		return unreadTemplate
	case Alert:
		return nil
	case Paused:
		return pausedTemplate
	case PausedUnread:
		return pausedUnreadTemplate
	default:
		return plainTemplate
	}
}

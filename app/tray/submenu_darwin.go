package tray

// #cgo LDFLAGS: -framework Cocoa
// void mendSubmenus(void);
import "C"

// mendSubmenus makes a click on a row open its submenu. systray leaves its own
// action on such a row, so that AppKit would close the whole menu instead.
func mendSubmenus() { C.mendSubmenus() }

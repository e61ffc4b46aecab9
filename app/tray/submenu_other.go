//go:build !darwin

package tray

func mendSubmenus() {}

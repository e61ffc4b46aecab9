//go:build !darwin

package notifycenter

func systemBridge() bridge { return nil }

package notifiers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"apollobar/internal/plain"

	"github.com/godbus/dbus/v5"
)

const (
	busVariable        = "DBUS_SESSION_BUS_ADDRESS"
	notificationServer = "org.freedesktop.Notifications"

	noBus    = "there is no desktop session to show a notification in; start Apollo Bar from the desktop, or use another channel"
	noServer = "the desktop has no notification server; start one, such as dunst, or use another channel"
)

// notifyDesktop is the native channel on Linux.
func notifyDesktop(ctx context.Context, m Message) Result {
	bus, err := connectSessionBus(ctx)
	if ctx.Err() != nil {
		return failed(NoRC, outOfTime)
	}
	if err != nil {
		return failed(NoRC, noBus)
	}
	defer bus.Close()

	title, body := m.Title, escapeMarkup(m.details())
	if survivesNotifySend(title, body) {
		err = notifyByBeeep(ctx, title, body)
	} else {
		const replacesNothing, noIcon, defaultTimeout = uint32(0), "", int32(-1)
		err = bus.Object(notificationServer, "/org/freedesktop/Notifications").CallWithContext(ctx, notificationServer+".Notify", 0,
			appName, replacesNothing, noIcon, title, body, []string{}, map[string]dbus.Variant{}, defaultTimeout).Err
	}

	refusal, answered := errors.AsType[dbus.Error](err)
	switch {
	case err == nil:
		return sent(0, Accepted)
	case ctx.Err() != nil:
		return unknown(NoRC, "timed out waiting for the notification server; check whether the notification appeared")
	case !answered, refusal.Name == "org.freedesktop.DBus.Error.NoReply":
		return unknown(NoRC, "the notification server went away without an answer; check whether the notification appeared")
	case refusal.Name == "org.freedesktop.DBus.Error.ServiceUnknown":
		return failed(NoRC, noServer)
	}
	return failed(NoRC, "the notification server refused%s; restart it, or use another channel", plain.Aside(refusal.Error()))
}

// survivesNotifySend reports whether text is safe with beeep, which falls back
// on notify-send without a "--". That takes a leading dash for an option, and
// reads backslash escapes in the body.
func survivesNotifySend(title, body string) bool {
	return !strings.HasPrefix(title, "-") && !strings.HasPrefix(body, "-") && !strings.Contains(body, `\`)
}

// connectSessionBus never launches a bus. It leaves the address of the one that
// it found in the environment, since beeep would otherwise launch its own, on
// which nobody would see the notification.
func connectSessionBus(ctx context.Context) (*dbus.Conn, error) {
	address := os.Getenv(busVariable)
	if address == "" || address == "autolaunch:" {
		dir := cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprintf("/run/user/%d", os.Getuid()))
		address = "unix:path=" + dbus.EscapeBusAddressValue(filepath.Join(dir, "bus"))
	}
	bus, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	return bus, os.Setenv(busVariable, address)
}

// examineDesktop asks only the bus, so that it does not start the server.
func examineDesktop(ctx context.Context) Finding {
	const subject = "notifications"
	bus, err := connectSessionBus(ctx)
	if err != nil {
		return Finding{Subject: subject, Text: noBus}
	}
	defer bus.Close()
	for _, method := range []string{"ListNames", "ListActivatableNames"} {
		var names []string
		err := bus.BusObject().CallWithContext(ctx, "org.freedesktop.DBus."+method, 0).Store(&names)
		if err == nil && slices.Contains(names, notificationServer) {
			return Finding{Subject: subject, OK: true, Text: "the desktop has a notification server"}
		}
	}
	return Finding{Subject: subject, Text: noServer}
}

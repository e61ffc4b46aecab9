package network

import (
	"errors"
	"net"
	"syscall"
)

// LocalCure names the switch if err may be macOS keeping this app off the local
// network, which it reports as "no route to host". Otherwise it returns "".
func LocalCure(err error) string {
	if !errors.Is(err, syscall.EHOSTUNREACH) || !isMac() {
		return ""
	}
	// A proxy's failure wraps that of the dial, which alone has the address.
	for ; err != nil; err = errors.Unwrap(err) {
		if dial, ok := errors.AsType[*net.OpError](err); ok {
			if to, ok := dial.Addr.(*net.TCPAddr); ok && (to.IP.IsPrivate() || to.IP.IsLinkLocalUnicast()) {
				return "if the device is on, turn on Apollo Bar in System Settings > Privacy & Security > Local Network"
			}
		}
	}
	return ""
}

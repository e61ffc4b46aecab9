package network

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"runtime"
	"strings"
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

// AskForChild has this process raise the Local Network prompt, if a child's complaint may be such a refusal.
// On macOS 27 a child is refused without one, until the app itself has asked. macOS asks the person only once.
func AskForChild(complaint string) {
	if runtime.GOOS == "darwin" {
		askForChild(complaint, localLinks, func(to netip.AddrPort) {
			if socket, err := net.DialUDP("udp6", nil, net.UDPAddrFromAddrPort(to)); err == nil {
				socket.Close()
			}
		})
	}
}

// askForChild follows Apple's TN3179: to connect a UDP socket to a neighbour on each link raises the prompt, and sends nothing.
func askForChild(complaint string, links func() []string, connect func(netip.AddrPort)) {
	const discardPort = 9
	if !strings.Contains(strings.ToLower(complaint), syscall.EHOSTUNREACH.Error()) {
		return
	}
	for _, link := range links() {
		neighbour := [16]byte{0xfe, 0x80}
		binary.BigEndian.PutUint64(neighbour[8:], rand.Uint64())
		connect(netip.AddrPortFrom(netip.AddrFrom16(neighbour).WithZone(link), discardPort))
	}
}

// localLinks names the interfaces that macOS counts as a local network.
func localLinks() (names []string) {
	const wanted = net.FlagUp | net.FlagBroadcast
	interfaces, _ := net.Interfaces() // with none, there is nothing to ask for
	for _, i := range interfaces {
		if i.Flags&wanted == wanted {
			names = append(names, i.Name)
		}
	}
	return names
}

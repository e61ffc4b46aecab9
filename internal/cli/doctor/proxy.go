package doctor

import (
	"net/url"
	"strings"

	"apollobar/internal/mac/network"
)

const proxy subject = "proxy"

// proxyLines are none where there is no proxy and none is asked for.
func proxyLines(p network.Proxies, l login) (lines []Line) {
	var routes []string
	for _, route := range [][2]string{{"http", p.HTTPProxy}, {"https", p.HTTPSProxy}} {
		if route[1] != "" {
			routes = append(routes, route[0]+" through "+withoutPassword(route[1]))
		}
	}
	switch inUse := strings.Join(routes, ", "); {
	case inUse == "":
	case p.System:
		lines = append(lines, proxy.line(OK, "%s, from System Settings", inUse))
	case l.job != nil:
		lines = append(lines, proxy.line(Note, "%s, from this shell's variables; the LaunchAgent does not get them, and goes by System Settings > Network", inUse))
	default:
		lines = append(lines, proxy.line(OK, "%s, from the proxy variables", inUse))
	}
	if p.PAC {
		lines = append(lines, proxy.line(Note, "System Settings asks for a PAC file or automatic discovery, and a PAC file is not read; if pages cannot be reached, set the web proxy and the secure web proxy there too"))
	}
	if p.Err != nil {
		lines = append(lines, proxy.line(Note, "the system's proxy is unknown (%v), so none is used; run that command to see why", p.Err))
	}
	return lines
}

func withoutPassword(address string) string {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return "an address that cannot be read"
	}
	return strings.TrimPrefix(u.Scheme+"://", "http://") + u.Host
}

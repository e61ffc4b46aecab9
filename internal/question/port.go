package question

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/mac/network"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/source/fetch"
)

var portSource = &Source{
	Kind: Kind{Key: setting.Key{
		Name: "port", Help: "resolve when this `host:port` accepts a connection", Syntax: yamlfile.Prose,
		Aliases: []string{"tcp"}, Example: "localhost:5432",
		Check: func(value string) *problem.Problem {
			host, port, _ := net.SplitHostPort(hostAndPort(value))
			_, notAnIP := netip.ParseAddr(host)
			if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || notAnIP != nil && strings.ContainsAny(host, " \n/@:$") {
				return problem.Of("port", "%s is not a host and a port from 1 to 65535; write one such as localhost:5432 or [::1]:8080, or use {url} for a page", plain.Cite(value))
			}
			return nil
		},
	}},
	Every: 10 * time.Second,
	alone: func(q Question) string { return hostAndPort(q.Get("port")) + " accepts a connection" },
	plan:  func(q Question) Plan { return Plan{Work: Network, Lane: hostAndPort(q.Get("port"))} },
	get: func(ctx context.Context, q Question, v *Visit) (*Reply, error) {
		address := hostAndPort(q.Get("port"))
		// Silence is an answer here, so it must come before the watch's timeout does.
		dialer := net.Dialer{Timeout: min(10*time.Second, v.Timeout/2)}
		conn, err := dialer.DialContext(ctx, "tcp", address)
		if err != nil {
			return portClosed(address, err)
		}
		conn.Close()
		return &Reply{own: &Result{
			Met: true, Seen: "accepts connections", Why: address + " accepted a connection", Evidence: address + " now accepts connections.",
		}}, nil
	},
}

// hostAndPort takes a port alone to be on this machine.
func hostAndPort(value string) string {
	if value = strings.TrimSpace(value); strings.LastIndexByte(value, ':') <= 0 {
		return "localhost:" + strings.TrimPrefix(value, ":")
	}
	return value
}

func portClosed(address string, err error) (*Reply, error) {
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return nil, fetch.NoSuchHost(&url.URL{Host: address}, dns.Err)
	}
	var seen string
	switch dial, _ := errors.AsType[*net.OpError](err); {
	case errors.Is(err, syscall.ECONNREFUSED), errors.Is(err, syscall.ECONNRESET):
		seen = "refused"
	case dial != nil && dial.Timeout():
		seen = "no answer"
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.EHOSTDOWN), errors.Is(err, syscall.ENETUNREACH):
		// A machine that is still starting looks just like a permission that macOS withholds.
		if seen = "unreachable"; network.LocalCure(err) != "" {
			seen += ": " + network.LocalCure(err)
		}
	default:
		return nil, problem.Errorf("connect", "cannot try %s (%v); check {port} and the network", address, err).WithKey("port")
	}
	return &Reply{own: &Result{Seen: seen, Why: address + " does not accept a connection yet"}}, nil
}

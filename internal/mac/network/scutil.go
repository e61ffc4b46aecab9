package network

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"apollobar/internal/system/process"
)

const (
	// freshFor is how soon a laptop that has joined another network is noticed.
	freshFor   = 15 * time.Second
	scutilWait = 5 * time.Second
)

var system systemSettings

// systemSettings lets a burst of requests share one run of scutil.
type systemSettings struct {
	mu     sync.Mutex
	last   Proxies
	readAt time.Time
	path   string
}

func (s *systemSettings) proxies() Proxies {
	s.mu.Lock()
	defer s.mu.Unlock()
	if path := os.Getenv("PATH"); path != s.path {
		s.path, s.last, s.readAt = path, Proxies{}, time.Time{}
	}
	if time.Since(s.readAt).Abs() >= freshFor {
		if p, err := askScutil(); err == nil {
			s.last = p
		} else {
			s.last.Err = err // the last answer is a better guess than no proxy
		}
		s.readAt = time.Now().Round(0) // the monotonic clock stops during sleep
	}
	return s.last
}

// isMac goes by a program, so that a stand-in can make a Mac of any system.
func isMac() bool {
	_, err := exec.LookPath("scutil")
	return err == nil
}

func askScutil() (Proxies, error) {
	if !isMac() {
		return Proxies{}, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), scutilWait)
	defer cancel()
	output, err := process.Command(ctx, "scutil", "--proxy").Output()
	if err != nil {
		return Proxies{}, fmt.Errorf("scutil --proxy failed: %w", err)
	}
	return parseScutil(string(output)), nil
}

// parseScutil reads the outermost dictionary. Those inside it repeat its keys for single interfaces.
func parseScutil(output string) Proxies {
	settings := map[string]string{}
	var inside, exceptions []string
	for line := range strings.Lines(output) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " : ")
		switch {
		case strings.HasSuffix(value, "> {"):
			inside = append(inside, key)
		case key == "}" && len(inside) > 0:
			inside = inside[:len(inside)-1]
		case len(inside) == 0:
			settings[key] = value
		case inside[0] == "ExceptionsList":
			for pattern := range strings.FieldsSeq(strings.ReplaceAll(value, ",", " ")) {
				exceptions = append(exceptions, inFull(strings.ToLower(pattern)))
			}
		}
	}
	on := func(key string) bool { return settings[key] == "1" }
	address := func(kind, scheme, usualPort string) string {
		if !on(kind+"Enable") || settings[kind+"Proxy"] == "" {
			return ""
		}
		return scheme + "://" + net.JoinHostPort(settings[kind+"Proxy"], cmp.Or(settings[kind+"Port"], usualPort))
	}
	if on("ExcludeSimpleHostnames") {
		exceptions = append(exceptions, simpleNames)
	}

	p := Proxies{System: true, PAC: on("ProxyAutoConfigEnable") || on("ProxyAutoDiscoveryEnable")}
	socks := address("SOCKS", "socks5", "1080")
	p.HTTPProxy = cmp.Or(address("HTTP", "http", "80"), socks)
	p.HTTPSProxy = cmp.Or(address("HTTPS", "http", "443"), socks) // a proxy for https, which itself speaks http
	p.NoProxy = strings.Join(exceptions, ",")
	return p
}

// inFull writes a range such as 169.254/16 with all four of its numbers.
func inFull(pattern string) string {
	start, bits, isRange := strings.Cut(pattern, "/")
	if !isRange || strings.Trim(start, "0123456789.") != "" {
		return pattern
	}
	return start + strings.Repeat(".0", max(0, 3-strings.Count(start, "."))) + "/" + bits
}

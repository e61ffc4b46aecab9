// Package applescript runs scripts through osascript, and reads their errors.
package applescript

import (
	"context"
	"strconv"
	"strings"

	"apollobar/internal/system/process"
)

// The errors of Apple events that have a cure of their own.
const (
	NotRunning        = -600
	ConnectionInvalid = -609
	TimedOut          = -1712
	InvalidIndex      = -1719
	NoSuchObject      = -1728
	NotPermitted      = -1743
	HandlerFailed     = -10000
	NoPrivilege       = -10004
)

// Command prepares script to run with args, none of which can be taken for source or for an option.
func Command(ctx context.Context, script string, args ...string) *process.Cmd {
	var options []string
	for line := range strings.Lines(script) {
		options = append(options, "-e", strings.TrimSpace(line))
	}
	return process.Command(ctx, "osascript", append(append(options, "--"), args...)...)
}

// ErrorNumber reads the "(-1743)" that ends an error, whose words are in the
// person's language. It returns 0 if there is none.
func ErrorNumber(stderr string) int {
	number, _ := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(stderr[strings.LastIndexByte(stderr, '(')+1:]), ")"))
	return number
}

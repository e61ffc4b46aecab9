package process

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"apollobar/internal/plain"
)

// ours is the running program as it was at the start, to notice an upgrade or a move.
var ours = func() program {
	path, _ := os.Executable() // a failure shows when it is started
	return programAt(path, "/proc/self/exe")
}()

type program struct {
	path string
	file fs.FileInfo
	// lasting is where an upgrade leaves its successor, and running a handle on the code itself, which only Linux has.
	lasting, running string
}

func programAt(path, running string) program {
	path = resolve(path)
	file, _ := os.Stat(path)
	return program{path, file, PastUpgrades(path), running}
}

// resolve gives the real path, by which macOS finds an app's bundle.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

var keg = plain.Pattern(`/Cellar/([^/]+)/[^/]+/`)

// PastUpgrades turns a real path in Homebrew's Cellar, which the next upgrade
// deletes, into the one that Homebrew keeps pointing at the current version.
func PastUpgrades(path string) string {
	if !strings.Contains(path, "/Cellar/") {
		return path
	}
	if lasting := keg().ReplaceAllString(path, "/opt/$1/"); resolve(lasting) == path {
		return lasting
	}
	return path
}

// Self prepares a copy of the running program. It prefers the code that is running to
// whatever has taken its place. macOS has no such handle, so there an upgrade takes
// effect and a move fails.
func Self(ctx context.Context, args ...string) *Cmd { return ours.command(ctx, args) }

func (p program) command(ctx context.Context, args []string) *Cmd {
	cmd := Command(ctx, p.path, args...)
	cmd.Env = os.Environ()
	now, err := os.Stat(p.path)
	if err == nil && os.SameFile(now, p.file) {
		return cmd
	}
	if _, missing := os.Stat(p.running); missing == nil {
		cmd.Path = p.running
	} else if err != nil {
		cmd.Path = resolve(p.lasting)
		cmd.Args[0] = cmd.Path
	}
	return cmd
}

// HideArguments takes os.Args[from:] out of the system's list of processes, and leaves copies in os.Args.
// Those strings are the very memory that the list is read from, so call it before anything has kept one.
func HideArguments(from int) {
	for i := from; i < len(os.Args); i++ {
		listed := unsafe.Slice(unsafe.StringData(os.Args[i]), len(os.Args[i]))
		os.Args[i] = string(listed)
		for j := range listed {
			listed[j] = ' '
		}
	}
}

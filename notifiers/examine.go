package notifiers

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
)

// Finding is one thing that Examine looked at.
type Finding struct {
	Subject string
	OK      bool
	// Optional marks something that the channel can deliver without.
	Optional bool
	// Text says what was found and, unless OK, the cure.
	Text string
}

// examiner is a channel that depends on something on this machine.
type examiner interface {
	examine(ctx context.Context) []Finding
}

// Examine looks at what a channel needs from this machine: programs and
// permissions. It sends nothing, contacts no server and raises no prompt.
func Examine(ctx context.Context, n Notifier) []Finding {
	if e, ok := n.(examiner); ok {
		return e.examine(ctx)
	}
	return nil
}

func examineProgram(name string) Finding {
	path, err := exec.LookPath(name)
	// On Debian, open is another name for a program that only looks like macOS's.
	if target, _ := filepath.EvalSymlinks(path); err != nil || slices.Contains([]string{"xdg-open", "run-mailcap", "openvt"}, filepath.Base(target)) {
		return Finding{Subject: name, Text: needsMacOS(name)}
	}
	return Finding{Subject: name, OK: true, Text: path}
}

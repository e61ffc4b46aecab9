package process

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// program is the running program as it was at the start, to notice an upgrade or a move.
var program, programFile = findProgram()

func findProgram() (string, fs.FileInfo) {
	path, _ := os.Executable() // a failure shows when it is started
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved // macOS finds an app's bundle by its real path
	}
	file, _ := os.Stat(path)
	return path, file
}

// Self prepares a copy of the running program. It prefers the code that is running to
// whatever has taken its place. macOS has no such handle, so there an upgrade takes
// effect and a move fails.
func Self(ctx context.Context, args ...string) *Cmd {
	const running = "/proc/self/exe"
	cmd := Command(ctx, program, args...)
	cmd.Env = os.Environ()
	if now, err := os.Stat(program); err != nil || !os.SameFile(now, programFile) {
		if _, err := os.Stat(running); err == nil {
			cmd.Path = running
		}
	}
	return cmd
}

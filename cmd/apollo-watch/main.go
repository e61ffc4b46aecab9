// Apollo-watch is Apollo Bar's command line.
package main

import (
	"os"
	"slices"

	"apollobar/internal/cli"
	"apollobar/internal/system/process"
)

func main() {
	// A watch's `pgrep -f backup` must not find the command that adds it, runs it or waits for it.
	command := slices.IndexFunc(os.Args, func(arg string) bool { return slices.Contains([]string{"add", "run", "wait", "exec"}, arg) })
	if command > 0 && os.Args[command] != "exec" {
		process.HideArguments(command + 1)
	}
	cli.Main()
}

package notifiers

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"syscall"

	"apollobar/internal/plain"
	"apollobar/internal/system/process"
)

// stderrLimit bounds the memory that a talkative program can take. It has
// room for open to repeat the longest Things address.
const stderrLimit = 256 << 10

// runProgram runs cmd, which was prepared with ctx, as one attempt. It leaves
// to explain only the exit codes other than 0.
func runProgram(ctx context.Context, name string, cmd *process.Cmd, explain func(rc int, stderr string) Result) Result {
	stderr := process.Tail{Size: stderrLimit}
	cmd.Stderr, cmd.Kind = &stderr, process.Launcher
	tooLate := ctx.Err() != nil
	switch err := cmd.Start(); {
	case errors.Is(err, exec.ErrNotFound):
		return failed(NoRC, "%s", needsMacOS(name))
	case err != nil && tooLate:
		return failed(NoRC, "time ran out before %s started; raise the channel's timeout", name)
	case err != nil && ctx.Err() != nil: // it may have run before its start was seen, and another try would then be a silent double
		return timedOut(name)
	case err != nil:
		return failed(NoRC, "cannot start %s%s; check that it can be run", name, plain.Aside(err.Error()))
	}

	err := cmd.Wait()
	switch exit, ended := errors.AsType[*process.ExitError](err); {
	case err == nil:
		return sent(0, Accepted)
	case ended && exit.Signal != 0:
		return endedBySignal(NoRC, name, exit.Signal)
	case ended:
		return explain(exit.Code, strings.TrimSpace(stderr.String()))
	case ctx.Err() != nil:
		return timedOut(name)
	}
	return unknown(NoRC, "lost track of %s; check whether the message arrived", name)
}

func timedOut(name string) Result {
	return unknown(NoRC, "%s timed out; check whether the message arrived, and raise the channel's timeout if it needs longer", name)
}

func endedBySignal(rc int, name string, signal syscall.Signal) Result {
	return unknown(rc, "%s was ended by a signal (%v); check whether the message arrived", name, signal)
}

func needsMacOS(program string) string {
	return program + " is not on PATH; this channel needs macOS, where it is in /usr/bin"
}

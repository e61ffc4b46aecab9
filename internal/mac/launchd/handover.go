package launchd

import (
	"context"
	"fmt"
	"syscall"
	"time"

	"apollobar/internal/client/lease"
	"apollobar/internal/system/clock"
	"apollobar/internal/system/home"
)

// StopAgent asks the agent of dir to stop, whoever started it, and waits until
// it has made way; its last sends may still be finishing. It reports whether
// there was one. launchd does not restart an agent that was stopped in this way.
func StopAgent(ctx context.Context, dir home.Dir) (stopped bool, err error) {
	if !lease.Held(dir) {
		return false, nil
	}
	var seen, signalled int
	gone := await(ctx, func() bool {
		pid, ok := lease.Holder(dir)
		// For an instant, a new agent shows the pid of the last one, which may be another program's by now.
		if pid > 0 && pid == seen && pid != signalled {
			signalled = pid
			_ = syscall.Kill(pid, syscall.SIGTERM) // it may have just left
		}
		seen = pid
		return !ok
	})
	if !gone {
		return false, fmt.Errorf("the running agent (pid %d) has not stopped; quit it, then try again", seen)
	}
	return true, nil
}

// await polls for as long as an agent may take to stop.
func await(ctx context.Context, done func() bool) bool {
	for start := time.Now(); !done(); {
		if time.Since(start) > stopPatience || !clock.Sleep(ctx, pollInterval) {
			return false
		}
	}
	return true
}

package process

import (
	"context"
	"testing"
)

// These read the variables of perl, which macOS may hide.

func TestCancellingEndsADaemon(t *testing.T) {
	expectCancellingEnds(t, sleeper("exit if fork; setsid")+"; sleep 100")
}

func TestCancellingSparesAnIndependentDescendant(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cmd := Bash(ctx, markVariable+"="+independentMark+" "+sleeper("setsid")+"; true")
	sender := startSleeper(t, cmd)
	cancel()
	if _ = cmd.Wait(); !sender.Running() {
		t.Error("it was killed")
	}
}

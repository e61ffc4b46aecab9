package sender

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"apollobar/internal/system/home"
	"apollobar/internal/system/process"
	"apollobar/notifiers"
)

func TestMain(m *testing.M) {
	Main()
	m.Run()
}

// runnerWith has one channel, log, which runs script.
func runnerWith(t *testing.T, script string) *Runner {
	dir := home.Dir(t.TempDir())
	t.Setenv("HOME", string(dir))
	if err := os.WriteFile(dir.Config(), fmt.Appendf(nil, "channels:\n  log: {type: command, run: %q}\n", script), 0o600); err != nil {
		t.Fatal(err)
	}
	return NewRunner(dir)
}

func TestNewsIsSentAlthoughTheProgramIsGone(t *testing.T) {
	r := runnerWith(t, "cat >> told")
	r.command = func(ctx context.Context, args ...string) *process.Cmd {
		return process.Command(ctx, r.dir.File("deleted"), args...)
	}
	receipt := ReceiptFor("key", "log", 1)
	result := r.Send(receipt, "log", time.Minute, notifiers.Message{Title: "On sale"})
	told, _ := os.ReadFile(r.dir.File("told"))
	if result.Outcome != notifiers.Sent || strings.Count(string(told), "On sale") != 1 || r.read(receipt).Result != result {
		t.Errorf("got %+v with the receipt %+v, and told %q", result, r.read(receipt), told)
	}
}

func TestTheAgentHearsThatASenderFoundNoRoute(t *testing.T) {
	r := runnerWith(t, "echo 'nc: connectx failed: No route to host' >&2; exit 1")
	var heard string
	r.afterChild = func(complaint string) { heard = complaint }
	if result := r.Send("", "log", time.Minute, notifiers.Message{}); !strings.Contains(heard, "No route to host") {
		t.Errorf("heard %q of %+v", heard, result)
	}
}

package process

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// sleeper prints its number and sleeps, after running some Perl. macOS has no setsid or timeout.
func sleeper(perl string) string {
	return `perl -MPOSIX -e '$| = 1; ` + perl + `; print "$$\n"; sleep 100'`
}

// startSleeper starts a script, and returns the process whose number it prints.
func startSleeper(t *testing.T, cmd *Cmd) ID {
	t.Helper()
	if _, err := exec.LookPath("perl"); err != nil {
		t.Skip("needs perl")
	}
	r, w := io.Pipe()
	cmd.Stdout = w
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(r).ReadString('\n')
	pid, _ := strconv.Atoi(strings.TrimSpace(line))
	id, _, running := Find(pid)
	if !running {
		t.Fatalf("no process %q", line)
	}
	t.Cleanup(func() { id.signal(syscall.SIGKILL) })
	return id
}

func TestCancellingEndsThoseThatLeftTheGroup(t *testing.T) {
	stranger := startSleeper(t, Bash(t.Context(), sleeper("")))
	for name, script := range map[string]string{
		"a group of its own":        sleeper("setpgrp") + "; true",
		"known only by its parent":  "env -u " + markVariable + " " + sleeper("setsid") + "; true",
		"known only by its session": "env -u " + markVariable + " " + sleeper("setpgrp; exit if fork") + "; sleep 100",
	} {
		t.Run(name, func(t *testing.T) { expectCancellingEnds(t, script) })
	}
	if !stranger.Running() {
		t.Error("another command's child was killed")
	}
}

func expectCancellingEnds(t *testing.T, script string) {
	ctx, cancel := context.WithCancel(t.Context())
	cmd := Bash(ctx, script)
	child := startSleeper(t, cmd)
	cancel()
	if err := cmd.Wait(); !errors.Is(err, context.Canceled) || child.Running() {
		t.Errorf("got %v; the child runs: %v", err, child.Running())
	}
}

func TestALauncherMayLeaveAChild(t *testing.T) {
	cmd := Bash(t.Context(), sleeper("")+" &")
	cmd.Kind = Launcher
	child := startSleeper(t, cmd)
	if err := cmd.Wait(); err != nil || !child.Running() {
		t.Errorf("got %v; the child runs: %v", err, child.Running())
	}
}

func TestSuperviseEndsOnlyWhatADeadOwnerLeft(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "children")
	stop := Supervise(folder)
	defer stop()
	start := func(kind Kind) (*Cmd, ID) {
		cmd := Bash(t.Context(), sleeper("setsid")+"; true")
		cmd.Kind, cmd.Scratch = kind, filepath.Join(t.TempDir(), "apollo-bar-profile")
		if err := os.Mkdir(cmd.Scratch, 0o700); err != nil {
			t.Fatal(err)
		}
		return cmd, startSleeper(t, cmd)
	}
	rewrite := func(name string, f facts) {
		line, _ := json.Marshal(f)
		if err := os.WriteFile(filepath.Join(folder, name), line, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	deadOwner := ID{os.Getpid(), "an earlier one"}

	left, leftChild := start(Contained)
	rewrite(left.family.mark, facts{deadOwner, left.Scratch, left.family.leader})
	owned, ownedChild := start(Contained)
	independent, independentChild := start(Independent)
	rewrite("reused", facts{deadOwner, filepath.Dir(owned.Scratch), ID{independent.family.leader.PID, "an earlier one"}})
	rewrite("reused too", facts{Owner: deadOwner, Leader: ID{owned.family.leader.PID, "an earlier one"}})
	rewrite("empty", facts{})
	Supervise(folder)()

	if _, err := os.Stat(left.Scratch); err == nil || leftChild.Running() {
		t.Errorf("the folder is there: %v; the child runs: %v", err == nil, leftChild.Running())
	}
	if _, err := os.Stat(owned.Scratch); err != nil || !ownedChild.Running() || !independentChild.Running() {
		t.Errorf("%v; a live owner's child runs: %v; the independent one: %v", err, ownedChild.Running(), independentChild.Running())
	}
	if records, _ := os.ReadDir(folder); len(records) != 1 || records[0].Name() != owned.family.mark {
		t.Errorf("the records are %v", records)
	}
	owned.Signal(syscall.SIGKILL)
	_ = owned.Wait()
	if records, _ := os.ReadDir(folder); len(records) != 0 {
		t.Errorf("after the child's end the records are %v", records)
	}
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func TestASlowWriterGetsAllTheOutput(t *testing.T) {
	var got string
	cmd := Bash(t.Context(), "printf one; sleep 0.1; printf two")
	cmd.Stdout = writerFunc(func(p []byte) (int, error) {
		if got == "" {
			time.Sleep(2 * pipeGrace)
		}
		got += string(p)
		return len(p), nil
	})
	if err := cmd.Run(); err != nil || got != "onetwo" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAWritersErrorEndsTheChild(t *testing.T) {
	full := errors.New("full")
	cmd := Bash(t.Context(), "echo; sleep 100")
	cmd.Stdout = writerFunc(func([]byte) (int, error) { return 0, full })
	if err := cmd.Run(); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

func TestArgumentsAsMacOSGivesThem(t *testing.T) {
	for raw, want := range map[string]string{
		"\x03\x00\x00\x00/bin/sleep\x00\x00\x00\x00sleep\x00\x0030\x00TOKEN=x\x00": `["sleep" "" "30"]`,
		"\x02\x00\x00\x00/bin/sleep\x00sleep\x003":                                 `["sleep"]`,
		"\x02\x00\x00\x00": `[]`,
		"":                 `[]`,
	} {
		if got := fmt.Sprintf("%q", parseProcArgs([]byte(raw))); got != want {
			t.Errorf("%q: got %s", raw, got)
		}
	}
}

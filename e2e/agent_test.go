package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"apollobar/dispatcher"
	"apollobar/notifiers"
)

const (
	waitingWatch = "- id: job\n  run: test -f done\n"
	// heldChannel stays in mid-send until the test lets it go.
	heldChannel = ": > sending; until test -f go; do sleep 0.01; done; " + toInbox
)

func TestSIGTERMLetsASendFinish(t *testing.T) {
	p := newPerson(t, trueWatch, heldChannel)
	agent := p.serve()
	p.eventually("the send", func() bool { return p.has("sending") })
	p.must(agent.Process.Signal(syscall.SIGTERM))
	p.eventually("the agent to start stopping", func() bool { return !p.has("apollo/agent.json") })
	p.write(p.file("go"), "")
	p.must(agent.Wait())
	p.wantInbox(notifiers.Resolved)
	if w := p.job(); w.Status != dispatcher.Retired {
		t.Errorf("the watch is %s", w.Status)
	}
}

func TestAChannelsChildDoesNotHoldTheReceipt(t *testing.T) {
	p := newPerson(t, trueWatch, "(until test -f end || ! test -d apollo; do sleep 0.05; done) >/dev/null 2>&1 & "+heldChannel)
	defer p.write(p.file("end"), "")
	agent := p.serve()
	p.eventually("the send", func() bool { return p.has("sending") })
	p.must(agent.Process.Kill())
	p.write(p.file("go"), "")
	receipts, err := filepath.Glob(filepath.Join(p.dir.Receipts(), "*"))
	p.must(err)
	receipt, err := os.Open(receipts[0])
	p.must(err)
	defer receipt.Close()
	p.eventually("the lock to be free", func() bool { return syscall.Flock(int(receipt.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil })
}

func TestAnAgentWhoseProgramWasReplacedStillDelivers(t *testing.T) {
	p := newPerson(t, waitingWatch, toInbox)
	program, err := os.ReadFile(p.cli)
	p.must(err)
	cli, installed := p.cli, p.file("apollo-watch")
	p.must(os.WriteFile(installed, program, 0o700))
	p.cli = installed
	p.serve()
	p.cli = cli

	p.must(os.WriteFile(installed+".new", program, 0o700))
	p.must(os.Rename(installed+".new", installed))
	p.write(p.file("done"), "")
	p.eventually("the news", func() bool { return p.command("run", "job").Run() == nil })
	p.wantInbox(notifiers.Resolved)

	// Without its program, it delivers where the system allows, and else says why not.
	p.must(os.Remove(installed))
	p.run("revive", "job")
	if out, err := p.command("run", "job").CombinedOutput(); err == nil {
		p.wantInbox(notifiers.Resolved, notifiers.Resolved)
	} else if !strings.Contains(string(out), "moved or deleted") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestEightCommandsAtOnce(t *testing.T) {
	for name, withAgent := range map[string]bool{"alone": false, "with an agent": true} {
		t.Run(name, func(t *testing.T) {
			p := newPerson(t, trueWatch, toInbox)
			if withAgent {
				p.serve()
			}
			var all sync.WaitGroup
			for i := range 8 {
				all.Go(func() {
					for _, args := range [][]string{{"run", "job"}, {"add", fmt.Sprint("w", i), "--run", "false"}, {"tick", "--all"}} {
						if out, err := p.command(args...).CombinedOutput(); err != nil {
							t.Errorf("%v: %v\n%s", args, err, out)
						}
					}
				})
			}
			all.Wait()
			p.wantInbox(notifiers.Resolved)
			if got := strings.Count(p.run("list", "--json"), `"status": "waiting"`); got != 8 {
				t.Errorf("%d of the 8 added watches are listed", got)
			}
		})
	}
}

func TestAnAgentWaitsForATickAndReadersDoNot(t *testing.T) {
	p := newPerson(t, trueWatch, heldChannel)
	tick := p.background(p.command("tick"))
	p.eventually("the send", func() bool { return p.has("sending") })
	p.background(p.command("serve"))
	p.eventually("the agent", func() bool { return strings.Contains(p.run("status"), "running (pid") })
	if w := p.job(); w.Status != dispatcher.Delivering {
		t.Errorf("the watch is %s", w.Status)
	}
	p.write(p.file("go"), "")
	p.must(tick.Wait())
	p.run("run", "job")
	p.wantInbox(notifiers.Resolved)
}

func TestAFirstLaunchWritesPrivateStarterFiles(t *testing.T) {
	p := newPerson(t, "", "")
	p.must(os.RemoveAll(string(p.dir)))
	p.serve()
	p.run("validate")
	p.run("add", "job", "--run", "false")
	if !p.has("apollo/config.yaml") {
		t.Error("there is no config.yaml")
	}
	p.must(filepath.WalkDir(string(p.dir), func(path string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	}))
}

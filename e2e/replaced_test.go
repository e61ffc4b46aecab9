package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"apollobar/notifiers"
)

func TestAnAgentWhoseFolderWasReplacedMakesWayForAnother(t *testing.T) {
	p := newPerson(t, waitingWatch, toInbox)
	agent := p.serve()
	p.eventually("the first check", func() bool { return p.job().LastChecked != nil })
	p.must(os.CopyFS(p.file("copy"), os.DirFS(string(p.dir))))
	p.must(os.Rename(string(p.dir), p.file("old")))
	p.must(os.Rename(p.file("copy"), string(p.dir)))

	wantRed := func(when string) {
		status := p.command("status")
		if out, _ := status.Output(); status.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "nothing is checked") {
			t.Errorf("%s, status exits %d:\n%s", when, status.ProcessState.ExitCode(), out)
		}
	}
	wantRed("at once")
	defer time.AfterFunc(45*time.Second, func() { _ = agent.Process.Kill() }).Stop()
	if _ = agent.Wait(); agent.ProcessState.ExitCode() != 2 {
		t.Fatalf("the agent ended with %v, want the failure that makes launchd start another", agent.ProcessState)
	}
	wantRed("once it has gone")

	p.write(p.file("done"), "")
	p.serve()
	p.eventually("the next agent", func() bool { return p.command("status").Run() == nil })
	p.run("run", "job")
	p.wantInbox(notifiers.Resolved)
}

func TestTicksMayTakeOverFromAnAgentThatDied(t *testing.T) {
	p := newPerson(t, waitingWatch, toInbox)
	agent := p.serve()
	p.must(agent.Process.Kill())
	_ = agent.Wait()
	if p.command("status").Run() == nil {
		t.Error("status says that all is well")
	}
	p.run("tick")
	p.run("status")
}

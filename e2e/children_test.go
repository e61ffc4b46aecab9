package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"apollobar/dispatcher"
	"apollobar/internal/system/process"
	"apollobar/notifiers"
)

// runaway is a command that leaves its process group, notes its number in a file, and hangs.
func runaway(file string) string {
	return fmt.Sprintf(`perl -MPOSIX -e 'setsid; open F, ">", "%s"; print F $$; close F; sleep 100'; true`, file)
}

// noted waits for the process whose number is put in a file.
func (p *person) noted(name string) (id process.ID) {
	p.t.Helper()
	p.eventually("a number in "+name, func() bool {
		text, _ := os.ReadFile(p.file(name))
		pid, _ := strconv.Atoi(string(text))
		id, _, _ = process.Find(pid)
		return pid > 0
	})
	p.t.Cleanup(func() {
		if id.Running() {
			_ = syscall.Kill(id.PID, syscall.SIGKILL)
		}
	})
	return id
}

func TestATimeoutEndsAChildThatLeftTheGroup(t *testing.T) {
	p := newPerson(t, "- id: job\n  timeout: 2s\n  run: |\n    "+runaway("pid")+"\n", toInbox)
	_ = p.command("tick").Run()
	if p.noted("pid").Running() {
		t.Error("it still runs")
	}
}

func TestTheNextAgentClearsWhatAKilledOneLeft(t *testing.T) {
	const hung = "- id: hung\n  timeout: 2m\n  run: |\n    %s\n"
	neighbour := newPerson(t, fmt.Sprintf(hung, runaway("check")), toInbox)
	other := neighbour.serve()
	neighbours := neighbour.noted("check")
	neighbour.must(other.Process.Kill())

	p := newPerson(t, trueWatch+fmt.Sprintf(hung, runaway("check"))+"- id: page\n  url: http://127.0.0.1:1/\n  render: true\n  contains: x\n", heldChannel)
	p.must(os.WriteFile(p.file("browser"), []byte("#!/bin/sh\n"+runaway(p.file("render"))), 0o700))
	settings, err := os.ReadFile(p.dir.Config())
	p.must(err)
	p.write(p.dir.Config(), string(settings)+"browser: "+p.file("browser")+"\n")
	temp := t.TempDir()
	p.env = append(p.env, "TMPDIR="+temp)
	profiles := func() []string {
		found, _ := filepath.Glob(filepath.Join(temp, "apollo-bar-*"))
		return found
	}

	agent := p.serve()
	check, browser := p.noted("check"), p.noted("render")
	p.eventually("the send", func() bool { return p.has("sending") })
	p.must(agent.Process.Kill())
	_ = agent.Wait()
	if !check.Running() || !browser.Running() || len(profiles()) != 1 {
		t.Fatal("nothing was left to clear")
	}

	p.write(p.dir.Watches(), trueWatch)
	p.must(os.Remove(p.file("apollo/agent.json")))
	p.serve()
	if check.Running() || browser.Running() || len(profiles()) > 0 || !neighbours.Running() {
		t.Errorf("running: the check %v, the browser %v, another folder's check %v; profiles: %v", check.Running(), browser.Running(), neighbours.Running(), profiles())
	}
	p.write(p.file("go"), "")
	p.eventually("the watch to retire", func() bool { return p.job().Status == dispatcher.Retired })
	if p.wantInbox(notifiers.Resolved); p.inbox()[0].PossibleRepeat {
		t.Error("the sender did not outlive the agent")
	}
}

func TestALimitIsChargedToTheWatchThatSpentIt(t *testing.T) {
	large := strings.Repeat(`<p a b c>In stock`, 14<<20/17)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, large, r.URL.Path) }))
	defer site.Close()
	var pages strings.Builder
	for i := range 4 {
		fmt.Fprintf(&pages, "- {id: page%d, url: '%s/%[1]d', contains: Sold out}\n", i, site.URL)
	}
	for name, neighbours := range map[string]string{
		"a spender":   `- {id: spender, run: sleep 0.1; echo 1, jq: '[range(1e9)|"x"*100000]', contains: x}` + "\n",
		"large pages": pages.String(),
	} {
		t.Run(name, func(t *testing.T) {
			p := newPerson(t, "- {id: job, run: echo 1, jq: 'last(range(1e7))', contains: never}\n"+neighbours, toInbox)
			_ = p.command("tick").Run()
			if got := p.job().LastError; strings.Contains(got, "memory") {
				t.Errorf("the small one got %q", got)
			}
			if name == "a spender" && !strings.Contains(p.watch("spender").LastError, "needs more than 128 MiB") {
				t.Errorf("the spender got %q", p.watch("spender").LastError)
			}
		})
	}
}

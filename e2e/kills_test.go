package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"apollobar/notifiers"
)

var (
	kills    = flag.Int("kills", 40, "how many times each TestRandomKills… kills a delivery")
	killSeed = flag.Uint64("seed", 1, "their seed")
)

// tally counts what people were told after kills.
type tally struct{ kills, lost, doubled, labelled int }

func (t tally) String() string {
	return fmt.Sprintf("%d kills: %d lost, %d doubled, %d labelled", t.kills, t.lost, t.doubled, t.labelled)
}

// restart has a new dispatcher finish the job, and counts the outcome.
func (t *tally) restart(p *person) {
	p.t.Helper()
	p.run("tick", "--all")
	t.count(p)
}

func (t *tally) count(p *person) {
	p.t.Helper()
	p.run("tick", "--all") // a finished job must stay finished
	messages := p.inbox()
	var plain, labelled int
	for _, m := range messages {
		if m.PossibleRepeat && strings.HasSuffix(m.Title, notifiers.RepeatLabel) && m.Key == messages[0].Key {
			labelled++
		} else {
			plain++
		}
	}
	t.kills++
	t.labelled += labelled
	if len(messages) == 0 {
		t.lost++
	}
	if plain > 1 || labelled > 1 {
		t.doubled++
	}
	if strings.Contains(p.run("list", "--json"), `"retired_reason": ""`) {
		p.t.Errorf("the watch is %s", p.job().Status)
	}
	receipts, _ := filepath.Glob(filepath.Join(p.dir.Receipts(), "*"))
	temporary, _ := filepath.Glob(p.dir.File(".*"))
	if litter := slices.Concat(receipts, temporary); len(litter) > 0 {
		p.t.Errorf("left behind: %v", litter)
	}
}

// judge allows a labelled repeat only if the sender was killed too.
func judge(t *testing.T, alone, both tally) {
	t.Helper()
	t.Logf("dispatcher alone:      %v", alone)
	t.Logf("dispatcher and sender: %v", both)
	if alone.lost+alone.doubled+alone.labelled+both.lost+both.doubled > 0 {
		t.Error("a promise was broken")
	}
}

// TestRandomKills sends kill -9 at a random moment between the check and the
// dispatcher's exit: to the dispatcher alone, or every other time to its sender too.
func TestRandomKills(t *testing.T) {
	const watch = "- id: job\n  run: \": > resolved\"\n"
	const channel = "echo $PPID > sender; sleep 0.005; " + toInbox + "; sleep 0.005"
	random := rand.New(rand.NewPCG(*killSeed, 0))
	var alone, both tally
	window := 200 * time.Millisecond
	for alone.kills+both.kills < *kills && !t.Failed() {
		p := newPerson(t, watch, channel)
		tick := p.background(p.command("tick"))
		p.eventually("the check", func() bool { return p.spinFor("resolved") })
		resolved, ended := time.Now(), make(chan time.Time)
		go func() {
			_ = tick.Wait()
			ended <- time.Now()
		}()
		select {
		case end := <-ended:
			window = end.Sub(resolved) * 11 / 10 // it was not killed, and shows how long a delivery takes
			continue
		case <-time.After(time.Duration(random.Float64() * float64(window))):
		}
		_ = tick.Process.Kill()
		counts := &alone
		if alone.kills > both.kills {
			counts = &both
			p.killSender()
		}
		if <-ended; tick.ProcessState.Success() {
			continue
		}
		counts.restart(p)
		window += window / 100 // until a run that is not killed measures it again
	}
	judge(t, alone, both)
}

// TestRandomKillsDuringExec ends the agent at a random moment between the end of a
// command and that of exec: by kill -9, by that with its sender too, or by asking it to quit.
func TestRandomKillsDuringExec(t *testing.T) {
	const channel = "echo $PPID > sender; sleep 0.005; " + toInbox + "; sleep 0.005; rm sender"
	random := rand.New(rand.NewPCG(*killSeed, 0))
	var alone, both tally
	window := 200 * time.Millisecond
	for alone.kills+both.kills < *kills && !t.Failed() {
		p := newPerson(t, "# none\n", channel)
		agent := p.serve()
		job := p.background(p.command("exec", "--", "touch", p.file("ended")))
		p.eventually("the command", func() bool { return p.spinFor("ended") })
		began, ended := time.Now(), make(chan error)
		go func() { ended <- job.Wait() }()
		select {
		case <-ended:
			window = time.Since(began) * 11 / 10
			_ = agent.Process.Kill()
			continue
		case <-time.After(time.Duration(random.Float64() * float64(window))):
		}
		counts := &alone
		switch (alone.kills + both.kills) % 4 {
		case 0:
			_ = agent.Process.Signal(syscall.SIGTERM)
		case 2:
			_ = agent.Process.Kill()
		default:
			_ = agent.Process.Kill()
			counts = &both
			p.killSender()
		}
		p.must(<-ended)
		_ = agent.Wait()
		counts.restart(p)
		window += window / 100
	}
	judge(t, alone, both)
}

// spinFor looks for a file more often than a sleep could, for a little while.
func (p *person) spinFor(name string) bool {
	for start := time.Now(); time.Since(start) < 100*time.Millisecond; time.Sleep(100 * time.Microsecond) {
		if p.has(name) {
			return true
		}
	}
	return false
}

// killSender does nothing if the sender has not yet reached the channel, which names it.
func (p *person) killSender() {
	content, _ := os.ReadFile(p.file("sender"))
	if pid, err := strconv.Atoi(strings.TrimSpace(string(content))); err == nil && pid > 1 {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

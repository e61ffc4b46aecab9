package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing/synctest"

	"apollobar/internal/problem"
)

// call is a request whose client asks again until a dispatcher lives to answer.
type call struct {
	Request
	answered bool
	then     func(Reply, error)
}

// send has the dispatcher die before its answer is heard, one time in three.
func (l *life) send(req Request, then func(Reply, error)) {
	req.Token = fmt.Sprint("token", len(l.calls))
	c := &call{Request: req, then: then}
	l.calls = append(l.calls, c)
	dies := l.random.IntN(3) == 0
	if l.place(c, dies); dies {
		l.note("the agent dies before it answers")
		l.crash()
		l.restart()
	}
}

func (l *life) place(c *call, unheard bool) {
	d, p, req := l.d, &instance{l.harness, l.crashed}, c.Request
	c.Resent = true
	go func() {
		reply, err := d.Do(context.Background(), req)
		if !unheard && !p.isGone() && !errors.Is(err, errClosed) {
			l.with(func() { c.answered = true })
			c.then(reply, err)
		}
	}()
	synctest.Wait()
}

func (l *life) restart() {
	l.start()
	for _, c := range l.calls {
		if !c.answered {
			l.place(c, false)
		}
	}
}

func (l *life) exec() {
	req := Request{Action: Tell, News: &News{Title: fmt.Sprint("job ", len(l.calls), ".")}}
	l.note("%s ends", req.News.Title)
	l.send(req, func(reply Reply, err error) {
		if err != nil && problem.From(err).Class == Unrecorded {
			req.Action = TellAnyway
			reply, err = load(l.dir, Options{}, world{senders: &instance{l.harness, nil}, now: l.now}, nil).Do(context.Background(), req)
		}
		if warned := !reply.Recorded && (err != nil || len(reply.Pending) > 0); !warned {
			l.with(func() { l.jobs = append(l.jobs, req.News.Title) })
		}
	})
}

// wantJobs holds each exec that gave no warning to one message.
func (l *life) wantJobs() {
	for _, title := range l.jobs {
		keys := map[string]bool{}
		for _, a := range l.arrivals() {
			if a.Kind != "alert" && strings.HasPrefix(a.Title, title) {
				keys[a.Key] = true
			}
		}
		stuck := slices.ContainsFunc(l.snapshot().Faults, func(f Fault) bool { return strings.Contains(f.Text, title) })
		if len(keys) > 1 || len(keys) == 0 && !stuck {
			l.t.Errorf("%s had %d messages", title, len(keys))
		}
	}
	if slices.ContainsFunc(l.calls, func(c *call) bool { return !c.answered }) {
		l.t.Error("a client is still waiting")
	}
}

func (l *life) prune() {
	l.note("prune")
	for _, id := range lifeWatches {
		if l.entries[id] == "valid" && l.random.IntN(2) == 0 {
			l.click(MarkRead, l.name(id))
		}
	}
	before := l.snapshot().Watches
	l.send(Request{Action: Prune}, func(Reply, error) {})
	after := l.snapshot().Watches
	for _, w := range before {
		if slices.ContainsFunc(after, func(kept Watch) bool { return kept.ID == w.ID }) {
			continue
		}
		if w.Status != Retired || w.Unread || len(w.Pending) > 0 {
			l.t.Fatalf("pruned %+v", w)
		}
		l.entries[firstName(w.ID)] = "deleted"
		l.armings[firstName(w.ID)]++
	}
}

// name is what a watch, or the channel mail, is now called.
func (l *life) name(first string) string {
	if n := l.renames[first]; n > 0 {
		return fmt.Sprint(first, "-", n)
	}
	return first
}

func firstName(name string) string {
	first, _, _ := strings.Cut(name, "-")
	return first
}

func (l *life) renameWatch(id string) {
	old := l.name(id)
	if l.entries[id] != "valid" {
		return
	}
	// A change of id that cannot be saved is still followed after a crash, but news that was never saved is not.
	if l.watch(old).Status != Delivering || l.diskFull {
		l.armings[id]++
	}
	l.renames[id]++
	l.note("%s gets the id %s", old, l.name(id))
	l.with(func() { l.results[l.name(id)], l.checkTime[l.name(id)] = l.results[old], l.checkTime[old] })
	l.edit(l.file())
}

func (l *life) config() string { return strings.ReplaceAll(testConfig, "mail", l.name("mail")) }

func (l *life) renameChannel() {
	if l.diskFull { // config.yaml could not be saved
		return
	}
	old := l.name("mail")
	l.renames["mail"]++
	l.note("the channel %s is renamed", old)
	l.with(func() {
		if outcome, ok := l.outcomes[old]; ok {
			l.outcomes[l.name("mail")] = outcome
		}
	})
	l.configure(l.config())
	l.d.SettingsSaved()
	l.send(Request{Action: RenameChannel, Channel: old, To: l.name("mail")}, func(_ Reply, err error) {
		if err != nil {
			l.t.Errorf("rename: %v", err)
		}
	})
}

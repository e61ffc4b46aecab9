package dispatcher

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/internal/check/pace"
	"apollobar/internal/question"
	"apollobar/internal/sender"
	"apollobar/notifiers"
)

var promiseSeeds = flag.Int("seeds", 12, "how many random lives TestPromises leads")

// TestPromises drives a dispatcher through random results, outcomes, edits,
// undone edits, files that are wrong for a moment, outages with a backlog, slow
// neighbours, clicks, exec, wait, prune, renames, pauses, clock jumps, and crashes with
// requests unanswered, and holds it to the three promises.
func TestPromises(t *testing.T) {
	for seed := range *promiseSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			scenario(t, "", func(h *harness) {
				l := &life{
					harness: h, random: rand.New(rand.NewPCG(uint64(seed), 0)),
					questions: map[string]int{}, entries: map[string]string{}, armings: map[string]int{}, runClicks: map[string]int{},
					recorded: map[string]int{}, owed: map[owedNews]string{}, renames: map[string]int{},
				}
				defer func() {
					if t.Failed() {
						t.Log("the story:\n" + strings.Join(l.story, "\n"))
					}
				}()
				l.begin()
				for range 100 {
					l.step()
				}
				l.end()
			})
		})
	}
}

var (
	lifeWatches  = []string{"a", "b", "again"}
	lifeChannels = []string{"phone", "mail", "backup"}
)

const slowNeighbours = 4

type owedNews struct{ key, channel string }

// life keeps its own account of what the person did and is owed.
type life struct {
	*harness
	random *rand.Rand
	story  []string

	// edition is what the watch "page" shows.
	edition   int
	questions map[string]int
	entries   map[string]string
	renames   map[string]int
	calls     []*call
	// jobs are the titles of the messages of exec that are owed.
	jobs []string
	// armings bounds how many pieces of news a watch may produce; runClicks, its third copies.
	armings, runClicks map[string]int
	// recorded, which numbers the messages, and owed follow the saves, under the harness's mutex.
	recorded map[string]int
	owed     map[owedNews]string
}

func pick[T any](l *life, options ...T) T { return options[l.random.IntN(len(options))] }

func (l *life) note(format string, args ...any) {
	l.story = append(l.story, fmt.Sprintf(format, args...))
}

func (l *life) begin() {
	l.onSave = func(s *state) {
		for _, m := range s.Messages {
			for _, del := range m.Deliveries {
				if m.Kind == notifiers.Resolved && l.recorded[m.Key] == 0 {
					l.owed[owedNews{m.Key, firstName(del.Channel)}] = firstName(m.Watch)
				}
			}
			if len(m.Deliveries) > 0 && l.recorded[m.Key] == 0 {
				l.recorded[m.Key] = len(l.recorded) + 1
			}
		}
	}
	l.onArrival = func(a arrival, receipt sender.Receipt) {
		if receipt != "" && l.recorded[a.Key] == 0 {
			l.t.Errorf("sent before it was recorded: %+v", a)
		}
	}
	for _, id := range lifeWatches {
		l.entries[id], l.armings[id] = "valid", 1
	}
	l.slowCheck("hangs", 100*day)
	pool := pace.New(pace.Limits{Slots: 2, PerLane: 2})
	l.crowded = map[string]*pace.Pool{"patient": pool}
	for i := range slowNeighbours {
		l.crowded[fmt.Sprint("w", i)] = pool
		l.slowCheck(fmt.Sprint("w", i), 20*time.Minute)
	}
	l.showing("page", "0")
	l.write(l.dir.Watches(), l.file())
	l.start()
}

func (l *life) file() string {
	var text strings.Builder
	text.WriteString("- {id: canary, run: x, every: 30m}\n- {id: hangs, run: x}\n")
	text.WriteString(manyWatches(slowNeighbours, ", every: 10s") + "- {id: patient, run: x, every: 30m}\n")
	fmt.Fprintf(&text, "- {id: page, run: q%d, changes: true, repeat: true}\n", l.questions["page"])
	for _, id := range lifeWatches {
		switch l.entries[id] {
		case "valid":
			fmt.Fprintf(&text, "- id: %s\n  run: %s%d\n  title: t%d\n  repeat: %v\n  notify: [phone, %s]\n",
				l.name(id), id, l.questions[id], l.edits, id == "again", l.name("mail"))
		case "broken":
			fmt.Fprintf(&text, "- id: %s\n  run: 'open\n", l.name(id))
		}
	}
	return text.String()
}

func (l *life) step() {
	id, channel := pick(l, lifeWatches...), l.name(pick(l, lifeChannels...))
	switch l.random.IntN(25) {
	case 0, 1:
		result := pick(l, met, met, notYet, broken)
		takes := pick(l, 0, time.Second, 40*time.Second)
		l.note("%s answers %+v after %v", id, result, takes)
		l.answer(l.name(id), result)
		l.slowCheck(l.name(id), takes)
	case 2, 3:
		outcome := pick(l, accepted, accepted, refused, doubtful)
		takes := pick(l, 0, time.Second, 40*time.Second)
		l.note("%s gives %s after %v", channel, outcome.Outcome, takes)
		l.channel(channel, outcome)
		l.slowSend(channel, takes)
	case 4:
		l.entries[id] = pick(l, "valid", "valid", "valid", "broken", "deleted")
		if l.random.IntN(2) == 0 {
			l.questions[id]++
			l.armings[id]++
		}
		if l.entries[id] == "deleted" {
			l.armings[id]++ // after a day it is a new watch
		}
		l.note("%s is saved as %s, question %d", id, l.entries[id], l.questions[id])
		l.edit(l.file())
	case 5, 6:
		l.act(pick(l, Run, Run, TickAll, Revive, Revive, Retire, Dismiss), id)
	case 7:
		jump := pick(l, time.Minute, 9*time.Hour, -2*time.Hour)
		l.note("the clock jumps %v", jump)
		l.sleep(jump)
	case 8:
		how := pick(l, "stop", "crash", "crash", "power cut")
		l.note("restart after a %s", how)
		if how == "stop" {
			_ = l.stop() // the disk may be full
		} else {
			l.crash()
		}
		if how == "power cut" {
			l.killSenders()
		}
		l.restart()
	case 9:
		full := l.random.IntN(4) == 0
		l.note("the disk is full: %v", full)
		l.fillDisk(full)
	case 10, 11:
		pause := pick(l, 100*time.Millisecond, 2*time.Second, 10*time.Second, 2*time.Minute)
		l.note("%v pass", pause)
		l.wait(pause)
	case 12:
		l.note("hours pass")
		l.passHours()
	case 13, 14:
		l.publish(1 + l.random.IntN(4))
	case 15:
		l.spoilAFile()
	case 16:
		l.editAndUndo(pick(l, id, "page"))
	case 17, 18:
		l.exec()
	case 19:
		l.note("wait %s", id)
		l.send(Request{Action: Tick, ID: l.name(pick(l, id, "page"))}, func(Reply, error) {})
	case 20:
		l.prune()
	case 21:
		l.renameWatch(id)
	case 22:
		l.renameChannel()
	case 23:
		l.pauseOne(id)
	case 24:
		l.pauseAllAWhile()
	}
}

// publish changes the page, which makes a backlog whenever the phone is down.
func (l *life) publish(editions int) {
	for range editions {
		l.edition++
		l.note("the page shows %d", l.edition)
		l.showing("page", fmt.Sprint(l.edition))
		l.runClicks["page"]++
		l.click(Run, "page")
	}
}

func (l *life) spoilAFile() {
	if l.random.IntN(3) == 0 {
		cut := l.random.IntN(2) * l.random.IntN(len(l.file()))
		l.note("watches.yaml is cut to %d bytes for a moment", cut)
		l.edit(l.file()[:cut])
		l.wait(500 * time.Millisecond)
		l.edit(l.file())
		return
	}
	wrong := pick(l, slices.Sorted(maps.Keys(wrongConfigs))...)
	l.note("config.yaml is wrong for a moment: %s", wrong)
	l.configure(wrongConfigs[wrong])
	l.publish(1)
	l.wait(500 * time.Millisecond)
	l.configure(l.config())
}

func (l *life) editAndUndo(id string) {
	if id != "page" && l.entries[id] != "valid" {
		return
	}
	l.note("%s is edited, checked and put back", id)
	l.wait(settleTime)
	was, question := l.watch(l.name(id)), l.questions[id]
	l.questions[id] = 1000 + l.edits
	l.armings[id]++
	l.edit(l.file())
	l.wait(time.Minute)
	l.questions[id] = question
	l.edit(l.file())
	if now := l.watch(l.name(id)); was.Status == Retired && now.RetiredReason != was.RetiredReason {
		l.t.Fatalf("%s was %+v, and is now %+v", id, was, now)
	}
	l.wait(settleTime)
}

func (l *life) act(action Action, id string) {
	l.note("%s %s", action, id)
	switch action {
	case Run:
		l.runClicks[id]++
	case Revive:
		l.armings[id]++
	}
	if action == Run || action == Revive {
		l.send(Request{Action: action, ID: l.name(id)}, func(Reply, error) {})
	} else {
		l.click(action, l.name(id))
	}
	if (action == Retire || action == Dismiss) && l.entries[id] != "deleted" {
		l.with(func() {
			for news, owner := range l.owed {
				if owner == id {
					delete(l.owed, news)
				}
			}
		})
	}
}

// passHours holds the second promise and the third: whatever else is wrong, the
// canary is checked, and whatever has been wrong all this while has turned red.
func (l *life) passHours() {
	l.wait(time.Minute)
	var before, after int
	var patientBefore, patientAfter int
	l.with(func() { before, patientBefore = l.checks["canary"], l.checks["patient"] })
	l.wait(4 * time.Hour)
	l.with(func() { after, patientAfter = l.checks["canary"], l.checks["patient"] })
	if turns := patientAfter - patientBefore; turns < 3 {
		l.t.Fatalf("among slow neighbours, a watch got %d turns in four hours", turns)
	}
	if after-before != 8 {
		l.t.Fatalf("the canary was checked %d times in four hours", after-before)
	}
	for _, id := range lifeWatches {
		if l.entries[id] == "deleted" {
			continue
		}
		var result question.Result
		l.with(func() { result = l.results[l.name(id)] })
		w := l.watch(l.name(id))
		rotting := l.entries[id] == "broken" || result.Failure != nil && !w.Paused && (w.Status == Waiting || w.Status == Failing)
		overdue := slices.ContainsFunc(w.Pending, func(p Pending) bool { return p.Kind == notifiers.Resolved && l.now().Sub(p.Since) > 3*time.Hour })
		if (rotting || overdue) && !w.Red() && !l.diskFull {
			l.t.Fatalf("%s rots in silence: %+v", id, w)
		}
	}
}

// end mends everything, and then holds the first promise.
func (l *life) end() {
	l.fillDisk(false)
	for _, channel := range lifeChannels {
		l.channel(l.name(channel), accepted)
	}
	for _, id := range lifeWatches {
		l.entries[id] = "valid"
		l.answer(l.name(id), met)
	}
	l.edit(l.file())
	l.click(ResumeAll, "")
	l.wait(3 * time.Hour)

	copies := map[owedNews][]arrival{}
	keys := map[string]map[string]bool{"a": {}, "b": {}, "again": {}, "page": {}, "": {}}
	for _, a := range l.arrivals() {
		news := owedNews{a.Key, firstName(a.channel)}
		copies[news] = append(copies[news], a)
		if a.Kind == notifiers.Resolved {
			keys[firstName(a.ID)][a.Key] = true
		}
	}
	l.wantOrder()
	l.wantJobs()
	for news, id := range l.owed {
		if len(copies[news]) == 0 && !l.gaveUp(func(m *outbox.Message) bool { return m.Key == news.key }, news.channel) {
			l.t.Errorf("news of %s was lost on %s", id, news.channel)
		}
	}
	for _, arrivals := range copies {
		if first := arrivals[0]; len(arrivals) > outbox.MostUnknowns+l.runClicks[firstName(first.ID)] {
			l.t.Errorf("%d copies of %+v", len(arrivals), first)
		}
		for _, again := range arrivals[1:] {
			if !again.PossibleRepeat {
				l.t.Errorf("doubled without a label: %+v", again)
			}
		}
	}
	for _, id := range []string{"a", "b"} {
		if len(keys[id]) > l.armings[id] {
			l.t.Errorf("%s was armed %d times and told %d", id, l.armings[id], len(keys[id]))
		}
		if w := l.watch(l.name(id)); w.Status != Retired && !w.Red() {
			l.t.Errorf("%s is true, but neither retired nor red: %+v", id, w)
		}
	}
}

// wantOrder holds each watch's news to its order and its channels, and the page's to an unbroken chain.
func (l *life) wantOrder() {
	type lane struct{ id, channel string }
	latest, shown, arrived := map[lane]int{}, "", map[owedNews]bool{}
	for _, a := range l.arrivals() {
		a.channel = firstName(a.channel)
		// After a power cut, the copy that is labelled as a repeat may be the first.
		if a.Kind != notifiers.Resolved || a.ID == "" || arrived[owedNews{a.Key, a.channel}] {
			continue
		}
		arrived[owedNews{a.Key, a.channel}] = true
		if l.recorded[a.Key] < latest[lane{a.ID, a.channel}] {
			l.t.Errorf("overtaken by later news: %+v", a)
		}
		latest[lane{a.ID, a.channel}] = l.recorded[a.Key]
		if a.channel != "phone" && (a.channel != "mail" || a.ID == "page") {
			l.t.Errorf("redirected: %+v", a)
		}
		if a.ID == "page" && !l.gaveUp(func(m *outbox.Message) bool { return m.Watch == "page" }, "phone") {
			from, to, _ := strings.Cut(a.Body[strings.LastIndex(a.Body, "\n")+1:], " → ")
			if shown != "" && from != shown {
				l.t.Errorf("the page's news went from %s to %q", shown, a.Body)
			}
			shown = to
		}
	}
	if shown != "" && shown != fmt.Sprint(l.edition) {
		l.t.Errorf("the last news of the page is of edition %s, not %d", shown, l.edition)
	}
}

// gaveUp allows for two senders that were killed before they reached the channel:
// the message may then be missing, but only with the icon red and the message kept.
func (l *life) gaveUp(which func(*outbox.Message) bool, channel string) bool {
	red := l.snapshot().Red()
	l.d.mu.Lock()
	defer l.d.mu.Unlock()
	return red && slices.ContainsFunc(l.d.outbox.Messages(), func(m *outbox.Message) bool {
		return which(m) && slices.ContainsFunc(l.d.pending(m), func(p Pending) bool { return firstName(p.Channel) == channel && p.NextAttempt == nil })
	})
}

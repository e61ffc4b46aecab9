package dispatcher

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/check"
	"apollobar/internal/check/pace"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/sender"
	"apollobar/internal/system/clock"
	"apollobar/internal/system/home"
	"apollobar/notifiers"
)

const day = clock.Day

const testConfig = `notify: [phone]
fallback: [backup]
channels:
  phone: {type: command, run: cat}
  mail: {type: command, run: cat}
  backup: {type: command, run: cat}
`

var (
	notYet = question.Result{Seen: "nothing"}
	met    = question.Result{Met: true, Seen: "it", Evidence: "it happened"}
	broken = failure("status 500")

	accepted = notifiers.Result{Outcome: notifiers.Sent, Proof: notifiers.Accepted}
	refused  = notifiers.Result{Outcome: notifiers.Failed, RC: 1, Error: "refused; allow it"}
	doubtful = notifiers.Result{Outcome: notifiers.Unknown, RC: notifiers.NoRC, Error: "timed out"}
)

func failure(cause string) question.Result {
	return question.Result{Failure: &question.Failure{Problem: problem.Errorf(cause, "%s; mend it", cause)}}
}

// arrival is a message that reached the person. One with an unknown outcome always does.
type arrival struct {
	channel string
	notifiers.Message
}

type fakeReceipt struct {
	report sender.Report
	ended  chan struct{}
}

// harness is a machine on a fake clock: real files, scripted checks and channels,
// and sender "processes" that outlive a crashed dispatcher.
type harness struct {
	t   testing.TB
	dir home.Dir
	d   *Dispatcher
	// crashed is closed to cut the present dispatcher off from the world.
	crashed chan struct{}
	edits   int

	mu       sync.Mutex
	asleep   time.Duration
	diskFull bool
	// saves counts those of the state, and written the bytes of all files.
	saves, written int

	results map[string]question.Result
	texts   map[string]string
	// crowded gives some watches a real pool to share.
	crowded map[string]*pace.Pool
	// queueTime is how long a routine check waits for its turn.
	queueTime map[string]time.Duration
	checkTime map[string]time.Duration
	checks    map[string]int
	checking  map[string]int
	lastJob   check.Job

	outcomes map[string]notifiers.Result
	// refuses picks the messages that no channel takes.
	refuses  func(notifiers.Message) bool
	sendTime map[string]time.Duration
	attempts map[string][]time.Time
	receipts map[sender.Receipt]*fakeReceipt
	// powerCut is closed to kill the senders.
	powerCut chan struct{}
	inbox    []arrival
	// These are called with the mutex held.
	onSave    func(s *state)
	onArrival func(a arrival, receipt sender.Receipt)
}

func newHarness(t testing.TB, dir, watches string) *harness {
	h := &harness{
		t: t, dir: home.Dir(dir), powerCut: make(chan struct{}),
		results: map[string]question.Result{}, checkTime: map[string]time.Duration{}, checks: map[string]int{}, checking: map[string]int{},
		outcomes: map[string]notifiers.Result{}, sendTime: map[string]time.Duration{}, attempts: map[string][]time.Time{},
		receipts: map[sender.Receipt]*fakeReceipt{}, texts: map[string]string{}, queueTime: map[string]time.Duration{},
	}
	h.write(h.dir.Config(), testConfig)
	h.write(h.dir.Watches(), watches)
	return h
}

// scenario runs a test in a bubble, with no dispatcher started yet.
func scenario(t *testing.T, watches string, test func(h *harness)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		h := newHarness(t, t.TempDir(), watches)
		defer h.shutDown()
		test(h)
	})
}

func (h *harness) shutDown() {
	if h.d != nil {
		h.crash()
	}
	h.killSenders()
}

func (h *harness) with(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

func (h *harness) answer(id string, r question.Result)     { h.with(func() { h.results[id] = r }) }
func (h *harness) slowCheck(id string, d time.Duration)    { h.with(func() { h.checkTime[id] = d }) }
func (h *harness) slowTurn(id string, d time.Duration)     { h.with(func() { h.queueTime[id] = d }) }
func (h *harness) channel(name string, r notifiers.Result) { h.with(func() { h.outcomes[name] = r }) }
func (h *harness) slowSend(name string, d time.Duration)   { h.with(func() { h.sendTime[name] = d }) }
func (h *harness) fillDisk(full bool)                      { h.with(func() { h.diskFull = full }) }

func (h *harness) now() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return clock.Wall().Add(h.asleep)
}

// write gives each version of a file its own time, as the disk's clock might not.
func (h *harness) write(path, content string) {
	h.edits++
	if err := errors.Join(os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, time.Time{}, time.Unix(int64(h.edits), 0))); err != nil {
		h.t.Fatal(err)
	}
}

// edit saves watches.yaml under a running agent.
func (h *harness) edit(watches string) {
	h.write(h.dir.Watches(), watches)
	h.refresh()
}

func (h *harness) refresh() {
	h.d.Refresh()
	synctest.Wait()
}

func (h *harness) open(agent bool) {
	h.t.Helper()
	h.crashed = make(chan struct{})
	p := &instance{h, h.crashed}
	d, err := open(h.dir, Options{Agent: agent}, world{checker: p, senders: p, now: h.now, disk: p})
	if err != nil {
		h.t.Fatal(err)
	}
	h.d = d
	synctest.Wait()
}

func (h *harness) start() { h.open(true) }

func (h *harness) stop() error {
	defer func() { h.d = nil }()
	return h.d.Close()
}

func (h *harness) crash() {
	close(h.crashed)
	_ = h.stop() // it can no longer save
}

func (h *harness) killSenders() {
	h.with(func() {
		close(h.powerCut)
		h.powerCut = make(chan struct{})
	})
	synctest.Wait()
}

// pass runs one request as the CLI does when there is no agent.
func (h *harness) pass(action Action, id string) error {
	h.open(false)
	_, err := h.d.Do(context.Background(), Request{Action: action, ID: id})
	return errors.Join(err, h.stop())
}

func (h *harness) tick(action Action) {
	h.t.Helper()
	if err := h.pass(action, ""); err != nil {
		h.t.Fatal(err)
	}
}

func (h *harness) do(action Action, id string) Reply {
	h.t.Helper()
	reply, err := h.d.Do(context.Background(), Request{Action: action, ID: id})
	if err != nil {
		h.t.Fatalf("%s %s: %v", action, id, err)
	}
	synctest.Wait()
	return reply
}

// click is do without the wait, as the menu does it.
func (h *harness) click(action Action, id string) {
	d := h.d
	go d.Do(context.Background(), Request{Action: action, ID: id}) //nolint:errcheck // the test looks at the effects
	synctest.Wait()
}

func (h *harness) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// sleep moves the wall clock alone, as closing the lid does.
func (h *harness) sleep(d time.Duration) { h.with(func() { h.asleep += d }) }

func (h *harness) snapshot() Snapshot {
	if h.d != nil {
		return h.d.Snapshot()
	}
	p := &instance{h, nil}
	return load(h.dir, Options{}, world{senders: p, now: h.now}, nil).Snapshot()
}

func (h *harness) watch(id string) Watch {
	h.t.Helper()
	watches := h.snapshot().Watches
	i := slices.IndexFunc(watches, func(w Watch) bool { return w.ID == id })
	if i < 0 {
		h.t.Fatalf("%s is not listed", id)
	}
	return watches[i]
}

func (h *harness) arrivals() []arrival {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.inbox)
}

// wantInbox compares what has arrived, in any order, with lines of "channel kind id", plus "?" for a possible repeat.
func (h *harness) wantInbox(want ...string) {
	h.t.Helper()
	var got []string
	for _, a := range h.arrivals() {
		line := strings.TrimSpace(a.channel + " " + string(a.Kind) + " " + a.ID)
		if a.PossibleRepeat {
			line += "?"
		}
		got = append(got, line)
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		h.t.Fatalf("arrived: %q\nwant:    %q", got, want)
	}
}

func (h *harness) wantStatus(id string, want Status) {
	h.t.Helper()
	if w := h.watch(id); w.Status != want {
		h.t.Fatalf("%s is %s, want %s: %+v", id, w.Status, want, w)
	}
}

func (h *harness) wantChecks(id string, want int) {
	h.t.Helper()
	var got int
	h.with(func() { got = h.checks[id] })
	if got != want {
		h.t.Fatalf("%s was checked %d times, want %d", id, got, want)
	}
}

func (h *harness) wantRed(want bool) {
	h.t.Helper()
	if s := h.snapshot(); s.Red() != want {
		h.t.Fatalf("red is %v, want %v: %+v", !want, want, s)
	}
}

func (h *harness) wantText(got string, parts ...string) {
	h.t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			h.t.Fatalf("%q lacks %q", got, part)
		}
	}
}

// instance is one dispatcher's view of the harness. After its crash it has no effect.
type instance struct {
	*harness
	gone chan struct{}
}

func (p *instance) isGone() bool {
	select {
	case <-p.gone:
		return true
	default:
		return false
	}
}

func (p *instance) writable() error {
	if p.diskFull || p.isGone() {
		return errors.New("no space left on device")
	}
	return nil
}

func (p *instance) Add(folder string, files map[string][]byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := errors.Join(p.writable(), os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	for path, content := range files {
		p.written += len(content)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (p *instance) Replace(content []byte, paths ...string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.writable(); err != nil {
		return err
	}
	p.saves++
	if p.onSave != nil {
		s, err := decodeState(content)
		if err != nil {
			p.t.Errorf("a saved state cannot be read: %v", err)
		}
		p.onSave(s)
	}
	var err error
	for _, path := range paths {
		p.written += len(content)
		_ = os.Remove(path) // some file systems flush a file that is overwritten, which is slow
		err = errors.Join(err, os.WriteFile(path, content, 0o600))
	}
	return err
}

// elapsed is time.After without timers of no length. In a bubble, Go 1.26's race
// detector crashes if two goroutines fire those at once.
func elapsed(d time.Duration) <-chan time.Time {
	if d > 0 {
		return time.After(d)
	}
	now := make(chan time.Time)
	close(now)
	return now
}

func (p *instance) Begin(jobs []check.Job) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, job := range jobs {
		id := job.Watch.ID
		p.checks[id]++
		p.lastJob = job
		if p.checking[id]++; p.checking[id] > 1 {
			p.t.Errorf("%s has two checks at once", id)
		}
		result, takes := p.results[id], p.checkTime[id]
		text, changes := p.texts[id]
		waits := p.queueTime[id]
		if job.Urgent {
			waits = 0
		}
		lasts := func(d time.Duration) bool {
			select {
			case <-elapsed(d):
				return true
			case <-job.Ctx.Done():
				return false
			}
		}
		run := func() {
			if lasts(waits) && job.Started != nil {
				job.Started()
			}
			if lasts(takes) && changes {
				result = judgeChange(job, text)
			} else if job.Recall != nil {
				job.Recall()
			}
			p.with(func() { p.checking[id]-- })
			job.Done(result)
		}
		if p.crowded[id] == nil {
			go run()
			continue
		}
		leave := context.AfterFunc(job.Ctx, run)
		p.crowded[id].Add(pace.Task{Urgent: job.Urgent, Run: func() {
			if leave() {
				run()
			}
		}})
	}
}

func (p *instance) Send(name sender.Receipt, channel string, _ time.Duration, m notifiers.Message) notifiers.Result {
	receipt := &fakeReceipt{ended: make(chan struct{}), report: sender.Report{Started: true, At: p.now(), Result: doubtful}}
	p.mu.Lock()
	if p.isGone() || p.diskFull && name != "" {
		p.mu.Unlock()
		return refused
	}
	if name != "" {
		if p.receipts[name] != nil {
			p.t.Errorf("the receipt %s is used twice", name)
		}
		p.receipts[name] = receipt
	}
	outcome, ok := p.outcomes[channel]
	if !ok {
		outcome = accepted
	}
	if p.refuses != nil && p.refuses(m) {
		outcome = refused
	}
	p.attempts[channel] = append(p.attempts[channel], receipt.report.At)
	if outcome.Outcome != notifiers.Failed {
		p.inbox = append(p.inbox, arrival{channel, m})
		if p.onArrival != nil {
			p.onArrival(arrival{channel, m}, name)
		}
	}
	takes, killed := p.sendTime[channel], p.powerCut
	p.mu.Unlock()

	go func() {
		defer close(receipt.ended)
		select {
		case <-elapsed(takes):
			receipt.report = sender.Report{Started: true, At: p.now(), Result: outcome}
		case <-killed:
		}
	}()
	select {
	case <-receipt.ended:
		return receipt.report.Result
	case <-p.gone:
		return doubtful
	}
}

func (p *instance) Leftovers() ([]sender.Receipt, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Keys(p.receipts)), nil
}

func (p *instance) Await(ctx context.Context, name sender.Receipt, _ time.Duration) sender.Report {
	var receipt *fakeReceipt
	p.with(func() { receipt = p.receipts[name] })
	select {
	case <-receipt.ended:
		return receipt.report
	case <-ctx.Done():
		return sender.Report{}
	}
}

func (p *instance) Discard(name sender.Receipt) {
	if !p.isGone() {
		p.with(func() { delete(p.receipts, name) })
	}
}

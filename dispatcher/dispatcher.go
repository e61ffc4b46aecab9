// Package dispatcher decides what is due, runs it, and delivers the news exactly
// once. It is the only writer of state.
//
// One mutex guards everything, and is never held across a check or a send. Those
// run on goroutines of their own and report back; one loop starts them and saves.
package dispatcher

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"apollobar/internal/check"
	"apollobar/internal/home"
	"apollobar/internal/sender"
	"apollobar/internal/version"
	"apollobar/notifiers"
)

// longestNap bounds every wait, because timers do not count time asleep.
const longestNap = 30 * time.Second

var errClosed = errors.New("stopped before it had finished; run it again")

// Options adjust a Dispatcher.
type Options struct {
	// Agent makes it check and send whatever falls due. Otherwise it does only what Do asks.
	Agent bool
	// Log receives each event. It may be nil.
	Log *slog.Logger
}

// Dispatcher serves one home folder. It is safe for concurrent use.
type Dispatcher struct {
	world
	dir   home.Dir
	agent bool
	log   *slog.Logger
	// lock is nil in a read-only Dispatcher.
	lock *lock

	ctx    context.Context
	cancel context.CancelFunc
	work   sync.WaitGroup
	poke   chan struct{}
	lost   chan struct{}

	mu    sync.Mutex
	state *state
	// halted is why the state cannot be used. Nothing is then checked, sent or written.
	halted error
	saving saving
	files
	schedule
	outbox
	faults

	// working is false for a Dispatcher that was opened only to retire a watch, say.
	working bool
	stirred bool
	changes chan struct{}
}

// world is what a Dispatcher acts through.
type world struct {
	checker    checker
	courier    courier
	now        func() time.Time
	writeState func(home.Dir, *state) error
}

type checker interface {
	Begin(jobs []check.Job)
}

type courier interface {
	Send(receipt sender.Receipt, channel string, timeout time.Duration, m notifiers.Message) notifiers.Result
	Leftovers() ([]sender.Receipt, error)
	Await(ctx context.Context, receipt sender.Receipt, timeout time.Duration) sender.Report
	Discard(receipt sender.Receipt)
}

func realWorld(dir home.Dir) world {
	return world{checker: check.New(version.String()), courier: sender.NewCourier(dir), now: wallClock, writeState: writeState}
}

// Open makes this process the dispatcher of dir until Close, or returns ErrBusy.
// Trouble with the files is no error here: it shows as faults in the Snapshot.
func Open(dir home.Dir, options Options) (*Dispatcher, error) {
	return open(dir, options, realWorld(dir))
}

func open(dir home.Dir, options Options, w world) (*Dispatcher, error) {
	lock, err := takeLock(dir)
	if err != nil {
		return nil, err
	}
	sweepUnfinishedSaves(dir)
	d := load(dir, options, w, lock)
	d.work.Go(d.loop)
	return d, nil
}

// OpenReadOnly reads the files as they are, without waiting for any lock. It
// allows only the actions that are ReadOnly.
func OpenReadOnly(dir home.Dir) *Dispatcher {
	return load(dir, Options{}, realWorld(dir), nil)
}

func load(dir home.Dir, options Options, w world, lock *lock) *Dispatcher {
	d := &Dispatcher{
		world: w, dir: dir, agent: options.Agent, working: options.Agent, log: options.Log, lock: lock,
		poke: make(chan struct{}, 1), changes: make(chan struct{}), lost: make(chan struct{}),
		state:    newState(),
		schedule: schedule{runs: map[string]*run{}, doubted: map[string]bool{}},
		outbox:   outbox{byWatch: map[string][]*message{}, inFlight: map[string]int{}, lanes: map[lane]bool{}},
		faults:   faults{reported: map[string]string{}},
	}
	if d.log == nil {
		d.log = slog.New(slog.DiscardHandler)
	}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	d.mu.Lock()
	defer d.mu.Unlock()
	d.resume()
	return d
}

// resume reads the state and takes up what it says is unfinished, before any check can run.
func (d *Dispatcher) resume() {
	var leftovers []sender.Receipt
	leftovers, d.halted = d.restore()
	d.watchesStamp, d.configStamp = stamp{}, stamp{}
	d.refreshFiles()
	if d.halted == nil && d.lock != nil {
		d.resumeDeliveries(leftovers)
	}
}

// Close stops the checks, lets the sends that it started finish, saves and lets go of the lock.
func (d *Dispatcher) Close() error {
	d.mu.Lock()
	d.cancel()
	d.mu.Unlock()
	d.work.Wait()
	if d.lock == nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	var err error
	if d.halted == nil {
		err = d.commit()
	}
	return errors.Join(err, d.lock.Close())
}

// Changed returns a channel that is closed when the Snapshot may next differ.
// Take it before the Snapshot, so as to miss nothing.
func (d *Dispatcher) Changed() <-chan struct{} {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.changes
}

// Lost returns a channel that is closed once the folder or its lock has been
// deleted or replaced. Nothing more is then saved, so open another Dispatcher.
func (d *Dispatcher) Lost() <-chan struct{} { return d.lost }

// stir has the loop take a step and then tell those who wait.
func (d *Dispatcher) stir() {
	d.stirred = true
	select {
	case d.poke <- struct{}{}:
	default:
	}
}

func (d *Dispatcher) loop() {
	timer := time.NewTimer(d.step())
	defer timer.Stop()
	for {
		select {
		case <-d.ctx.Done():
			return
		case <-d.poke:
		case <-timer.C:
		}
		timer.Reset(d.step())
	}
}

// step does all that can be done now, and returns how long until there is more.
func (d *Dispatcher) step() time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	defer d.announce()
	if d.ctx.Err() != nil {
		return longestNap
	}
	if !within(longestNap, d.lookedAt, d.now()) {
		d.refresh()
	}
	if d.halted != nil {
		return longestNap
	}
	nap := longestNap
	if d.agent {
		nap = min(nap, d.askForDueChecks())
	}
	d.startChecks()
	if d.working {
		nap = min(nap, d.alertOfFaults(), d.flushAlertsIfDue())
	}
	nap = min(nap, d.saveIfDue())
	return min(nap, d.startSends())
}

func (d *Dispatcher) announce() {
	if d.stirred {
		d.stirred = false
		close(d.changes)
		d.changes = make(chan struct{})
	}
}

// await lets go of the mutex until done reports true.
func (d *Dispatcher) await(ctx context.Context, done func() bool) error {
	for !done() {
		changes := d.changes
		d.mu.Unlock()
		select {
		case <-changes:
		case <-ctx.Done():
		case <-d.ctx.Done():
		}
		d.mu.Lock()
		if ctx.Err() != nil || d.ctx.Err() != nil {
			return errClosed
		}
	}
	return nil
}

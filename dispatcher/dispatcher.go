// Package dispatcher decides what is due, runs it, and delivers the news exactly
// once. It is the only writer of state.
//
// One mutex guards everything, and is never held across a check or a send. Those
// run on goroutines of their own and report back; one loop starts them and saves.
// The Dispatcher only joins up its parts, each of which owns its own data.
package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/schedule"
	"apollobar/dispatcher/internal/store"
	"apollobar/internal/check"
	"apollobar/internal/problem"
	"apollobar/internal/sender"
	"apollobar/internal/system/clock"
	"apollobar/internal/system/home"
	"apollobar/internal/system/version"
	"apollobar/notifiers"
)

// longestWait bounds every wait, because timers do not count time asleep.
const longestWait = 30 * time.Second

// Closed is the class of the error of a request that was cut short by its context or by Close.
const Closed = "closed"

var errClosed error = problem.Errorf(Closed, "stopped before it had finished; run it again")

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

	ctx          context.Context
	cancel       context.CancelFunc
	work         sync.WaitGroup
	stepRequests chan struct{}
	lost         chan struct{}

	mu    sync.Mutex
	state *state
	// halted is why the state cannot be used. Nothing is then checked, sent or written.
	halted   error
	store    *store.Store
	changes  *store.Changes
	files    *files
	records  *records
	schedule *schedule.Schedule
	outbox   *outbox.Outbox
	faults   *faults
	// channelEdits is an agent's alone.
	channelEdits channelEdits
	// spent receipts are deleted once their outcomes are on disk.
	spent []sender.Receipt
	// quietUntil is when the alert that nothing can be saved may next be sent.
	quietUntil time.Time
	// No pause ends within pausesStand of pausesSeenAt.
	pausesSeenAt time.Time
	pausesStand  time.Duration

	// working is false for a Dispatcher that was opened only to retire a watch, say.
	working bool
	// unannounced says that the next step is to close announced.
	unannounced bool
	announced   chan struct{}
}

// world is what a Dispatcher acts through.
type world struct {
	checker checker
	senders senders
	now     func() time.Time
	disk    store.Disk
}

type checker interface {
	Begin(jobs []check.Job)
}

type senders interface {
	Send(receipt sender.Receipt, channel string, timeout time.Duration, m notifiers.Message) notifiers.Result
	Leftovers() ([]sender.Receipt, error)
	Await(ctx context.Context, receipt sender.Receipt, timeout time.Duration) sender.Report
	Discard(receipt sender.Receipt)
}

func realWorld(dir home.Dir) world {
	return world{checker: check.New(version.String()), senders: sender.NewRunner(dir), now: clock.Wall, disk: store.RealDisk{}}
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
	d := load(dir, options, w, lock)
	d.store.Sweep()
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
		world: w, dir: dir, agent: options.Agent, working: options.Agent, lock: lock,
		log:          cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
		stepRequests: make(chan struct{}, 1), announced: make(chan struct{}), lost: make(chan struct{}),
		store: store.New(dir, w.disk), faults: &faults{reported: map[string]error{}},
	}

	d.changes = &store.Changes{Notify: d.requestStep}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	d.mu.Lock()
	defer d.mu.Unlock()
	d.resume()
	return d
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
	return d.announced
}

// Home is the folder that d serves.
func (d *Dispatcher) Home() home.Dir { return d.dir }

// Lost returns a channel that is closed once the folder or its lock has been
// deleted or replaced. Nothing more is then saved, so open another Dispatcher.
func (d *Dispatcher) Lost() <-chan struct{} { return d.lost }

// requestStep has the loop take a step and then tell those who wait.
func (d *Dispatcher) requestStep() {
	d.unannounced = true
	select {
	case d.stepRequests <- struct{}{}:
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
		case <-d.stepRequests:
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
		return longestWait
	}
	maySend := d.agent && len(d.outbox.Messages()) > 0 // and a sender reads config.yaml as it is by then
	if maySend || !clock.Within(longestWait, d.files.lookedAt, d.now()) || !d.files.stillAt.IsZero() && d.files.still(d.now()) {
		d.refresh()
	}
	if d.halted != nil {
		return longestWait
	}
	untilNext := min(longestWait, d.followPauses())
	if d.agent {
		untilNext = min(untilNext, d.askForDueChecks())
	}
	d.startChecks()
	if d.working {
		d.alertOfFaults()
		untilNext = min(untilNext, d.outbox.FlushIfDue())
	}
	if d.changes.Wait(!d.schedule.Idle()) <= 0 {
		_ = d.commit() // a failure shows as a fault
	}
	untilNext = min(untilNext, d.startSends(), d.changes.Wait(!d.schedule.Idle()), clock.Until(d.files.stillAt, d.now()))

	// Lateness comes with time alone, so nothing else would announce it.
	waited := d.schedule.LongestWait()
	if d.unannounced = d.unannounced || waited >= overdueAfter || d.outbox.Overlong(); waited > 0 && waited < overdueAfter {
		untilNext = min(untilNext, overdueAfter-waited)
	}
	return untilNext
}

func (d *Dispatcher) alertOfFaults() {
	d.faults.alert(d.activeFaults(), d.files.still(d.now()), d.now()) // while the files are not, the person may be in mid-edit
	d.alertUnrecorded(d.changes.Err())
}

func (d *Dispatcher) announce() {
	if d.unannounced {
		d.unannounced = false
		close(d.announced)
		d.announced = make(chan struct{})
	}
}

// await lets go of the mutex until done reports true.
func (d *Dispatcher) await(ctx context.Context, done func() bool) error {
	for !done() {
		announced := d.announced
		d.mu.Unlock()
		select {
		case <-announced:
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

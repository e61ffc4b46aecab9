// Package app is the running agent: a dispatcher kept at work, its API and dashboard,
// and its menu as plain data.
package app

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"gopkg.in/natefinch/lumberjack.v2"

	"apollobar/app/dashboard"
	"apollobar/dispatcher"
	"apollobar/internal/client/lease"
	"apollobar/internal/client/localapi"
	"apollobar/internal/mac/launchd"
	"apollobar/internal/system/clock"
	"apollobar/internal/system/home"
	"apollobar/internal/system/version"
)

const (
	// The log is two files of at most this many megabytes.
	logMegabytes = 1
	// restAfter a burst of work, memory goes back to the system.
	restAfter      = 2 * time.Second
	republishAfter = 10 * time.Second
)

var (
	// ErrRunning is Start's error when the folder already has an agent.
	ErrRunning = lease.ErrRunning
	// ErrLost is wrapped by Stop's error if the agent gave up. Exit with a failure, and launchd starts another.
	ErrLost = errors.New("the data folder or its lock was deleted or replaced, so this agent has stopped; start it again")
)

// Agent checks and delivers whatever falls due, until Stop.
type Agent struct {
	dir        home.Dir
	log        *slog.Logger
	dispatcher *dispatcher.Dispatcher
	dashboard  *dashboard.Server

	ctx    context.Context
	cancel context.CancelCauseFunc
	work   sync.WaitGroup
	// Stop closes these in order, once.
	claim   *lease.Lease
	api     *localapi.Server
	logFile io.Closer
	stop    func() error

	feedback atomic.Pointer[feedback]
	clicked  chan struct{}
	// newcomer says that the agent started with no watches, and none lost.
	newcomer bool
}

// Start makes this process the agent of dir. It waits for a running tick. When
// ctx ends, the agent is Done. The log also goes to console.
func Start(ctx context.Context, dir home.Dir, console io.Writer) (*Agent, error) {
	claim, err := lease.Claim(dir)
	if err != nil {
		return nil, err
	}
	if launchd.InsideJob() {
		console = io.Discard // launchd keeps it in a file that nothing trims
	}
	logFile := &lumberjack.Logger{Filename: dir.Log(), MaxSize: logMegabytes, MaxBackups: 1}
	a := &Agent{
		dir: dir, claim: claim, logFile: logFile, clicked: make(chan struct{}, 1),
		log: slog.New(slog.NewMultiHandler(slog.NewTextHandler(logFile, nil), slog.NewTextHandler(console, nil))),
	}
	a.ctx, a.cancel = context.WithCancelCause(ctx)
	if a.dispatcher, err = a.awaitTurn(); err != nil {
		a.cancel(nil)
		claim.Release()
		return nil, errors.Join(err, logFile.Close())
	}
	a.log.Info("started", "version", version.String(), "home", dir)
	a.stop = sync.OnceValue(a.shutDown)
	a.dashboard = dashboard.New(a.dispatcher)

	a.prepareForNewcomer()
	a.followFiles()
	a.openAPI()
	claim.Ready()
	a.work.Go(a.returnMemoryAtRest)
	a.work.Go(func() {
		select {
		case <-a.dispatcher.Lost():
			a.log.Error("stopping", "error", ErrLost)
			a.cancel(ErrLost)
		case <-a.ctx.Done():
		}
	})
	return a, nil
}

func (a *Agent) awaitTurn() (*dispatcher.Dispatcher, error) {
	for first := true; ; first = false {
		d, err := dispatcher.Open(a.dir, dispatcher.Options{Agent: true, Log: a.log})
		if !errors.Is(err, dispatcher.ErrBusy) {
			return d, err
		}
		if first {
			a.log.Info("waiting for another command to finish")
		}
		if !clock.Sleep(a.ctx, 50*time.Millisecond) {
			return nil, a.ctx.Err()
		}
	}
}

// openAPI goes on trying in the background if the disk is full.
func (a *Agent) openAPI() {
	const fault = "api"
	var err error
	if a.api, err = localapi.Listen(a.dir, a.dispatcher, a.dashboard.Address); err == nil {
		err = a.api.Publish()
	}
	a.dispatcher.ReportFault(fault, err)
	if err == nil || a.api == nil {
		return
	}
	a.work.Go(func() {
		for clock.Sleep(a.ctx, republishAfter) {
			if a.api.Publish() == nil {
				a.dispatcher.ReportFault(fault, nil)
				return
			}
		}
	})
}

// returnMemoryAtRest does at once what the runtime would spread over minutes of waking up.
func (a *Agent) returnMemoryAtRest() {
	for {
		changed := a.dispatcher.Changed()
		if !clock.Sleep(a.ctx, restAfter) {
			return
		}
		select {
		case <-changed:
			continue
		default:
			debug.FreeOSMemory()
		}
		select {
		case <-changed:
		case <-a.ctx.Done():
			return
		}
	}
}

// Done is closed when it is time to call Stop: Quit was chosen, Start's context ended, or the folder was lost.
func (a *Agent) Done() <-chan struct{} { return a.ctx.Done() }

// Stop ends the checks, lets the sends finish and saves. It may be called again.
func (a *Agent) Stop() error { return a.stop() }

func (a *Agent) shutDown() error {
	a.cancel(nil)
	a.work.Wait()
	// Released first, so that a successor waits for its turn instead of giving up.
	a.claim.Release()
	err := errors.Join(a.dashboard.Close(), a.dispatcher.Close())
	if a.api != nil {
		err = errors.Join(err, a.api.Close())
	}
	if errors.Is(context.Cause(a.ctx), ErrLost) {
		err = ErrLost // all else follows from it
	}
	a.log.Info("stopped")
	return errors.Join(err, a.logFile.Close())
}

// UntilSignal returns a context that ends when the process is asked to stop. A
// second signal then has its usual effect; sends under way still finish.
func UntilSignal() (context.Context, context.CancelFunc) {
	if signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		return UntilInterrupt()
	}
	return until(syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
}

// UntilInterrupt is UntilSignal for work that must outlast its terminal.
func UntilInterrupt() (context.Context, context.CancelFunc) {
	return until(syscall.SIGTERM, syscall.SIGINT)
}

func until(signals ...os.Signal) (context.Context, context.CancelFunc) {
	// A closed pipe on standard error must not end the agent.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// Package worker does work whose appetite cannot be known in advance in a copy of the
// running program, where a limit falls on that work alone and it can always be stopped.
package worker

import (
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"apollobar/internal/system/process"
)

const (
	baseAllowance = 128 << 20
	// perInputByte covers the tree that an honest document of any shape turns into.
	perInputByte = 20
	timeLimit    = 30 * time.Second
	prepareLimit = 5 * time.Minute
	// idleLife lets a run of checks share workers, and leaves none to an idle agent.
	idleLife = 2 * time.Second
)

// Allowance is the memory that work on size bytes may take.
func Allowance(size int) int { return baseAllowance + perInputByte*size }

// LimitError completes a sentence about what is past a limit: "needs more than…".
type LimitError string

func (e LimitError) Error() string { return string(e) }

// Task is a function that runs in a worker. In and Out travel as gob.
type Task[In, Out any] struct {
	// Argument makes the program a worker for this task.
	Argument string
	Do       func(In) Out
	// Prepare, if set, is what a worker does before its first input. It counts towards no input's
	// limits, and is finished even if nobody waits any longer, so what it stores serves the next.
	Prepare func()

	mu   sync.Mutex
	idle []*child
}

type request[In any] struct {
	Allowance int
	Input     In
}

// Run does the task on an input of size bytes. Past its memory or time, the error is a LimitError.
func (t *Task[In, Out]) Run(ctx context.Context, input In, size int) (output Out, err error) {
	for c, reused := t.takeIdle(); reused; c, reused = t.takeIdle() {
		// One that is reused may have been killed as it waited.
		if output, err = t.runIn(ctx, c, input, size); !errors.Is(err, errNoAnswer) {
			return output, err
		}
	}
	c, err := start(ctx, t.Argument)
	if err == nil && t.Prepare != nil {
		err = c.awaitPrepared(ctx)
	}
	if err != nil {
		return output, err
	}
	return t.runIn(ctx, c, input, size)
}

var errNoAnswer = errors.New("its process ended without an answer")

func noAnswer(end error) error {
	return fmt.Errorf("%w: %w", errNoAnswer, cmp.Or[error](end, &process.ExitError{}))
}

func (t *Task[In, Out]) runIn(ctx context.Context, c *child, input In, size int) (output Out, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, LimitError(fmt.Sprintf("runs for more than %v", timeLimit)))
	defer cancel()
	stop := context.AfterFunc(ctx, c.kill)
	answered := c.requests.Encode(request[In]{Allowance(size), input}) == nil && c.replies.Decode(&output) == nil
	if stop() && answered {
		t.keepIdle(c)
		return output, nil
	}
	err = c.end()
	switch exit, _ := errors.AsType[*process.ExitError](err); {
	case ctx.Err() != nil:
		return output, context.Cause(ctx)
	case exit != nil && exit.Code == outOfMemory:
		return output, LimitError(fmt.Sprintf("needs more than %d MiB of memory", Allowance(size)>>20))
	}
	return output, noAnswer(err)
}

func (t *Task[In, Out]) takeIdle() (*child, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.idle) > 0 {
		c := t.idle[len(t.idle)-1]
		if t.idle = t.idle[:len(t.idle)-1]; c.expiry.Stop() {
			return c, true
		}
	}
	return nil, false
}

func (t *Task[In, Out]) keepIdle(c *child) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c.expiry = time.AfterFunc(idleLife, func() {
		t.mu.Lock()
		t.idle = slices.DeleteFunc(t.idle, func(other *child) bool { return other == c })
		t.mu.Unlock()
		_ = c.end()
	})
	t.idle = append(t.idle, c)
}

// child is a running worker.
type child struct {
	cmd      *process.Cmd
	kill     context.CancelFunc
	pipe     *process.Pipe
	requests *gob.Encoder
	replies  *gob.Decoder
	expiry   *time.Timer
}

func start(ctx context.Context, argument string) (*child, error) {
	life, kill := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, kill)()
	cmd := process.Self(life, argument)
	cmd.Kind = process.Independent // it needs no record, since it exits when its pipe closes
	pipe, err := cmd.StartWithPipe()
	if err != nil {
		kill()
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("its process cannot be started: %w", err))
	}
	return &child{cmd: cmd, kill: kill, pipe: pipe, requests: gob.NewEncoder(pipe), replies: gob.NewDecoder(pipe)}, nil
}

// awaitPrepared lets go of c, if it gives an error.
func (c *child) awaitPrepared(ctx context.Context) error {
	stop := context.AfterFunc(ctx, func() { c.pipe.Close() })
	err := c.replies.Decode(new(bool))
	switch {
	case !stop():
		go func() {
			defer c.kill()
			_ = c.cmd.Wait()
		}()
		return context.Cause(ctx)
	case err != nil:
		return noAnswer(c.end())
	}
	return nil
}

func (c *child) end() error {
	defer c.kill()
	defer time.AfterFunc(time.Second, c.kill).Stop()
	c.pipe.Close()
	return c.cmd.Wait()
}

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

	mu   sync.Mutex
	idle []*child
}

type request[In any] struct {
	Allowance int
	Input     In
}

// Run does the task on an input of size bytes. Past its memory or time, the error is a LimitError.
func (t *Task[In, Out]) Run(ctx context.Context, input In, size int) (Out, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, LimitError(fmt.Sprintf("runs for more than %v", timeLimit)))
	defer cancel()
	for {
		var output Out
		c, reused := t.takeIdle()
		if !reused {
			var err error
			if c, err = start(ctx, t.Argument); err != nil {
				return output, err
			}
		}
		stop := context.AfterFunc(ctx, c.kill)
		answered := c.requests.Encode(request[In]{Allowance(size), input}) == nil && c.replies.Decode(&output) == nil
		if stop() && answered {
			t.keepIdle(c)
			return output, nil
		}
		err := c.end()
		switch exit, _ := errors.AsType[*process.ExitError](err); {
		case ctx.Err() != nil:
			return output, context.Cause(ctx)
		case exit != nil && exit.Code == outOfMemory:
			return output, LimitError(fmt.Sprintf("needs more than %d MiB of memory", Allowance(size)>>20))
		case !reused: // one that was reused may have been killed as it waited
			return output, fmt.Errorf("its process ended without an answer: %w", cmp.Or[error](err, &process.ExitError{}))
		}
	}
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

func (c *child) end() error {
	defer c.kill()
	defer time.AfterFunc(time.Second, c.kill).Stop()
	c.pipe.Close()
	return c.cmd.Wait()
}

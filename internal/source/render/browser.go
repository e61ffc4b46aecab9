package render

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/chromedp/chromedp"

	"apollobar/internal/problem"
	"apollobar/internal/source/body"
	"apollobar/internal/source/fetch"
	"apollobar/internal/system/process"
)

const (
	// quitGrace is how long a browser gets to tidy up before it is killed.
	quitGrace = 2 * time.Second
	// maxMessage leaves room for JSON's escapes in the largest page.
	maxMessage = 4 * body.Limit
)

var errHungUp = errors.New("the browser hung up")

// instance is a running browser. It is chromedp's
// Allocator, since the library's own would start it with os/exec.
type instance struct {
	cmd    *process.Cmd
	kill   context.CancelFunc
	pipe   *process.Pipe
	stderr process.Tail
	exit   error

	cancel  context.CancelCauseFunc
	failing sync.Once
	// killFirst is set for a browser that holds secrets. One that is asked to
	// quit lets go the requests that it had paused, those with a secret too.
	killFirst atomic.Bool
	// message counts the bytes of the one being read.
	message int
}

// drive has work drive a browser, which is gone when it returns. work's context is chromedp's, with no tab yet.
func (p profile) drive(caller context.Context, program string, flags []string, work func(context.Context, *instance) error) error {
	ctx, fail := context.WithCancelCause(context.WithoutCancel(caller))
	defer fail(nil)
	browser := &instance{stderr: process.Tail{Size: 8 << 10}, cancel: fail}
	if err := browser.launch(caller, p, program, flags); err != nil {
		return browserError(program, err.Error())
	}
	defer context.AfterFunc(caller, func() { browser.fail(context.Cause(caller)) })()
	err := func() error {
		defer browser.close()
		ctx, _ := chromedp.NewAllocatorContext(ctx, browser)
		ctx, _ = chromedp.NewContext(ctx, chromedp.WithLogf(func(string, ...any) {}))
		err := work(ctx, browser)
		if browser.fail(err); err != nil {
			return context.Cause(ctx)
		}
		return nil
	}()
	if _, explained := errors.AsType[*problem.Problem](err); err == nil || explained {
		return err
	}
	if errors.Is(err, errHungUp) {
		return browserError(program, exitReason(&browser.stderr, browser.exit))
	}
	return browserError(program, err.Error())
}

func (p *instance) launch(ctx context.Context, in profile, program string, flags []string) (err error) {
	life, kill := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, kill)()
	p.cmd, p.kill = in.command(life, program, flags), kill
	p.cmd.Stderr = &p.stderr
	if p.pipe, err = p.cmd.StartWithPipe(); err != nil {
		kill()
	}
	return err
}

func (p *instance) Allocate(ctx context.Context, options ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	context.AfterFunc(ctx, func() { p.pipe.Close() }) // a write may be stuck
	return chromedp.NewBrowserTransport(ctx, chromedp.NewPipeConn(io.NopCloser(p), p.pipe), options...)
}

func (*instance) Attaches() bool { return true }
func (*instance) Wait()          {}

// Read bounds the size of a message, which ends at a zero byte. A page decides how large they are.
func (p *instance) Read(b []byte) (int, error) {
	n, err := p.pipe.Read(b)
	if p.message += n; bytes.IndexByte(b[:n], 0) >= 0 {
		p.message = 0
	}
	switch {
	case p.message > maxMessage:
		p.fail(fetch.TooLarge())
		return 0, io.EOF
	case err != nil:
		p.fail(errHungUp)
	}
	return n, err
}

// fail ends the work, with the first cause that it is given.
func (p *instance) fail(cause error) {
	p.failing.Do(func() {
		if p.killFirst.Load() {
			p.cmd.Signal(syscall.SIGKILL)
		}
		p.cancel(cause)
	})
}

// close returns when the browser's processes are gone.
func (p *instance) close() {
	defer p.kill()
	defer time.AfterFunc(quitGrace, p.kill).Stop()
	p.pipe.Close() // the browser's cue to quit
	p.exit = p.cmd.Wait()
}

// exitReason says why a browser quit by itself.
func exitReason(stderr *process.Tail, exit error) string {
	var last string
	for line := range strings.Lines(strings.TrimSpace(stderr.String())) {
		if !strings.Contains(last, "FATAL") {
			last = line
		}
	}
	if _, message, ok := strings.Cut(last, "] "); ok {
		last = message
	}
	return cmp.Or(last, fmt.Sprint(cmp.Or[error](exit, &process.ExitError{})))
}

package render

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/chromedp/chromedp"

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

// instance is a running browser with a throwaway profile. It is chromedp's
// Allocator, since the library's own would start it with os/exec.
type instance struct {
	cmd     *process.Cmd
	kill    context.CancelFunc
	pipe    *process.Pipe
	profile string
	stderr  process.Tail
	exit    error

	// fail ends the render, with a cause.
	fail context.CancelCauseFunc
	// message counts the bytes of the one being read.
	message int
}

func launch(ctx context.Context, program string, asked *url.URL, fail context.CancelCauseFunc) (*instance, error) {
	profile, err := os.MkdirTemp("", "apollo-bar-browser-")
	if err != nil {
		return nil, err
	}
	life, kill := context.WithCancel(context.Background())
	defer context.AfterFunc(ctx, kill)()
	p := &instance{kill: kill, profile: profile, stderr: process.Tail{Size: 8 << 10}, fail: fail}
	p.cmd = process.Command(life, program, flags(profile, asked, os.Geteuid() == 0)...)
	p.cmd.Stderr, p.cmd.Scratch = &p.stderr, profile
	// These keep crash reports and caches out of the person's own folders.
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "BREAKPAD_DUMP_LOCATION"} {
		p.cmd.Env = append(p.cmd.Env, name+"="+filepath.Join(profile, name))
	}
	if p.pipe, err = p.cmd.StartWithPipe(); err != nil {
		kill()
		os.Remove(profile)
		return nil, err
	}
	return p, nil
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

// killFirst makes the end of the render kill the browser, and returns what ends it. One
// that is asked to quit first lets go the requests that it had paused, those with a secret too.
func (p *instance) killFirst() context.CancelCauseFunc {
	var once sync.Once
	fail := p.fail
	p.fail = func(cause error) {
		once.Do(func() {
			p.cmd.Signal(syscall.SIGKILL)
			fail(cause)
		})
	}
	return p.fail
}

// close returns when the browser's processes and files are gone.
func (p *instance) close() {
	defer p.kill()
	defer time.AfterFunc(quitGrace, p.kill).Stop()
	p.pipe.Close() // the browser's cue to quit
	p.exit = p.cmd.Wait()
	// A killed browser leaves the folder of its socket, which is outside the profile.
	if socket, err := os.Readlink(filepath.Join(p.profile, "SingletonSocket")); err == nil {
		os.Remove(socket)
		os.Remove(filepath.Join(filepath.Dir(socket), "SingletonCookie"))
		os.Remove(filepath.Dir(socket))
	}
	os.RemoveAll(p.profile)
}

// exitReason says why a closed browser quit by itself.
func (p *instance) exitReason() string {
	var last string
	for line := range strings.Lines(strings.TrimSpace(p.stderr.String())) {
		if !strings.Contains(last, "FATAL") {
			last = line
		}
	}
	if _, message, ok := strings.Cut(last, "] "); ok {
		last = message
	}
	return cmp.Or(last, fmt.Sprint(cmp.Or[error](p.exit, &process.ExitError{})))
}

package sender

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"apollobar/internal/mac/network"
	"apollobar/internal/mac/notifycenter"
	"apollobar/internal/system/clock"
	"apollobar/internal/system/home"
	"apollobar/internal/system/process"
	"apollobar/notifiers"
)

// Runner starts senders and reads their receipts, on the dispatcher's side.
type Runner struct {
	dir     home.Dir
	command func(ctx context.Context, args ...string) *process.Cmd
	// afterChild is given what a sender complained of.
	afterChild func(complaint string)
}

// NewRunner returns a Runner whose senders are the running program.
func NewRunner(dir home.Dir) *Runner { return &Runner{dir, process.Self, network.AskForChild} }

// Send makes one attempt and waits for its end, at most a little past timeout.
// With an empty receipt the attempt leaves no record, which suits only a message
// that is never retried.
func (r *Runner) Send(receipt Receipt, channel string, timeout time.Duration, m notifiers.Message) notifiers.Result {
	j := job{Channel: channel, Timeout: timeout, Message: m, Recorded: receipt != ""}
	input, err := json.Marshal(j)
	if err != nil {
		return failure("cannot encode the message: %v", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout+2*grace)
	defer cancel()
	cmd := r.command(ctx, argument)
	if poster := notifycenter.Poster(cmd.Args[0]); poster != cmd.Args[0] {
		cmd.Path, cmd.Args[0] = poster, poster
	}
	cmd.Kind = process.Independent
	cmd.Env = append(cmd.Env, home.Variable+"="+string(r.dir))
	cmd.Stdin = bytes.NewReader(input)
	var output bytes.Buffer
	cmd.Stdout = &output

	var file *os.File
	if receipt != "" {
		if file, err = r.create(receipt); err != nil {
			return cannotRecord(r.dir, err)
		}
		defer file.Close()
		cmd.ExtraFiles = []*os.File{file}
	}
	// A sender does nothing until it has read its job, so one that failed to start has not sent.
	switch err := cmd.Start(); {
	case errors.Is(err, process.ErrStartHung), err != nil && ctx.Err() != nil:
		return failure("the sender hung as it started; if this goes on, quit Apollo Bar and start it again")
	case errors.Is(err, fs.ErrNotExist):
		// The program was moved or deleted while it ran. A send from here does not outlive a kill, but the receipt still shows it.
		return j.run(r.dir, file)
	case err != nil:
		return failure("cannot start the sender (%v); if this goes on, quit Apollo Bar and start it again", err)
	}
	exit := cmd.Wait()

	var result notifiers.Result
	if json.Unmarshal(output.Bytes(), &result) == nil && result.Outcome != "" {
		r.afterChild(result.Error)
		return result
	}
	if receipt == "" {
		return unknown(fmt.Sprintf("the sender ended without a result (%v)", exit)).Result
	}
	if report := r.read(receipt); report.Started {
		return report.Result
	}
	return failure("the sender ended before it began (%v); if Apollo Bar was replaced while it ran, quit it and start it again", exit)
}

// create returns the receipt locked. The lock belongs to the open file, so it
// passes to the sender and ends only when both of us have let go.
func (r *Runner) create(receipt Receipt) (*os.File, error) {
	switch err := os.Mkdir(r.dir.Receipts(), 0o700); {
	case err == nil:
		if err := home.SyncFolder(string(r.dir)); err != nil {
			return nil, err
		}
	case !errors.Is(err, fs.ErrExist):
		return nil, err
	}
	file, err := os.OpenFile(r.path(receipt), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// Leftovers lists the receipts of earlier dispatchers.
func (r *Runner) Leftovers() ([]Receipt, error) {
	files, err := os.ReadDir(r.dir.Receipts())
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	var receipts []Receipt
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".jsonl" {
			receipts = append(receipts, Receipt(file.Name()))
		}
	}
	return receipts, err
}

// Await waits for the sender of a leftover receipt to end, and reads it. The
// report means nothing if ctx has ended.
func (r *Runner) Await(ctx context.Context, receipt Receipt, timeout time.Duration) Report {
	ctx, cancel := context.WithTimeout(ctx, timeout+2*grace)
	defer cancel()
	file, err := os.Open(r.path(receipt))
	if err != nil {
		return unreadable(err)
	}
	defer file.Close()
	for syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil {
		if !clock.Sleep(ctx, 10*time.Millisecond) {
			if report := r.read(receipt); report.Result.Outcome == notifiers.Sent {
				return report
			}
			return unknown("the sender did not end in time")
		}
	}
	return r.read(receipt)
}

func (r *Runner) read(receipt Receipt) Report {
	content, err := os.ReadFile(r.path(receipt))
	if err != nil {
		return unreadable(err)
	}
	return readReceipt(content)
}

func unreadable(err error) Report {
	return unknown(fmt.Sprintf("the receipt cannot be read (%v)", err))
}

// Discard deletes a receipt. One that stays behind is harmless, and the next
// dispatcher tries again.
func (r *Runner) Discard(receipt Receipt) { _ = os.Remove(r.path(receipt)) }

func (r *Runner) path(receipt Receipt) string {
	return filepath.Join(r.dir.Receipts(), string(receipt))
}

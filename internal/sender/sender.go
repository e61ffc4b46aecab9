// Package sender makes each attempt at a delivery in a process of its own, which
// outlives a killed dispatcher and leaves a receipt for the next one.
package sender

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"apollobar/internal/files/config"
	"apollobar/internal/system/home"
	"apollobar/notifiers"
)

const (
	// argument makes either program a sender. With job's JSON it must stay as it
	// is: an agent whose executable was upgraded starts the new one.
	argument  = "__send"
	receiptFD = 3
	// grace is how long past its timeout a channel has to return.
	grace = 5 * time.Second
)

// job travels on standard input, to keep the message out of the process list.
type job struct {
	Channel  string            `json:"channel"`
	Timeout  time.Duration     `json:"timeout"`
	Message  notifiers.Message `json:"message"`
	Recorded bool              `json:"recorded"`
}

// Main makes one attempt and exits if this process was started as a sender.
// Otherwise it returns. Every program that dispatches calls it first.
func Main() {
	if len(os.Args) != 2 || os.Args[1] != argument {
		return
	}
	// A child that inherited the receipt would hold its lock after we are gone.
	syscall.CloseOnExec(receiptFD)
	// Caught rather than ignored, because children inherit what is ignored.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)

	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		fmt.Fprintln(os.Stderr, "this mode is for Apollo Bar's own use; see --help")
		os.Exit(2)
	}
	// The dispatcher may be gone by now; the receipt then speaks for us.
	_ = json.NewEncoder(os.Stdout).Encode(j.runAsSender())
	os.Exit(0)
}

func (j job) runAsSender() notifiers.Result {
	dir, err := home.Find("")
	if err != nil {
		return failure("%v", err)
	}
	var receipt *os.File
	if j.Recorded {
		receipt = os.NewFile(receiptFD, "receipt")
		defer receipt.Close()
	}
	return j.run(dir, receipt)
}

func (j job) run(dir home.Dir, receipt *os.File) notifiers.Result {
	if receipt == nil {
		return j.send(dir)
	}
	if err := errors.Join(appendLine(receipt, receiptLine{Started: time.Now()}), home.SyncFolder(dir.Receipts())); err != nil {
		_ = receipt.Truncate(0) // if this fails too, the worst is a needless label
		return cannotRecord(dir, err)
	}
	result := j.send(dir)
	// If this fails, a live dispatcher still reads the result from our output.
	_ = appendLine(receipt, receiptLine{Finished: time.Now(), Result: &result})
	return result
}

func (j job) send(dir home.Dir) notifiers.Result {
	settings, err := config.LoadOrDefault(dir.Config())
	// An alert may be about the very file that cannot be read.
	if err != nil && j.Message.Kind == notifiers.Alert {
		settings, err = config.Default(), nil
	}
	if err != nil {
		return failure("%v", err)
	}
	channel, err := settings.Channel(j.Channel)
	if err != nil {
		return failure("%v", err)
	}

	ctx, cancel := context.WithTimeout(context.Background(), j.Timeout)
	defer cancel()
	done := make(chan notifiers.Result, 1)
	go func() { done <- channel.Send(ctx, j.Message) }()
	select {
	case result := <-done:
		return result
	case <-time.After(j.Timeout + grace):
		return unknown(fmt.Sprintf("the channel did not answer within %v", j.Timeout)).Result
	}
}

func cannotRecord(dir home.Dir, err error) notifiers.Result {
	return failure("not sent, because its receipt cannot be written (%v); free some disk space or make %s writable", err, dir.Receipts())
}

// TestMessage is what a person gets when they test a channel.
func TestMessage(channel string) notifiers.Message {
	return notifiers.Message{
		Key: strings.ToLower(rand.Text()), Kind: notifiers.Test, Title: "Apollo Bar test",
		Body: fmt.Sprintf("If you can read this, the channel %s works.", channel),
	}
}

package model

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"apollobar/internal/system/home"
)

const (
	lockFile  = "model.lock"
	tallyFile = "model_calls.json"
)

// queues has a channel for each folder. The file lock alone would not be fair: a
// long text would take it again before a waiting watch had looked.
var queues sync.Map

// takeTurn waits until no other call is under way, in this process or another.
func takeTurn(ctx context.Context, dir home.Dir) (done func(), err error) {
	shared, _ := queues.LoadOrStore(dir, make(chan struct{}, 1))
	queue := shared.(chan struct{})
	select {
	case queue <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	lock := flock.New(dir.File(lockFile))
	if err = dir.Create(); err == nil {
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		<-queue
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, cannotCount(err)
	}
	return func() {
		_ = lock.Close() // the lock goes with the file, whatever the error
		<-queue
	}, nil
}

// tally is the calls of one local day.
type tally struct {
	Day   string `json:"day"`
	Calls int    `json:"calls"`
}

// CallsToday is how many calls have been made from dir since midnight.
func CallsToday(dir home.Dir) (int, error) {
	t, err := readTally(dir)
	return t.Calls, err
}

func readTally(dir home.Dir) (tally, error) {
	today := tally{Day: time.Now().Format(time.DateOnly)}
	var stored tally
	data, err := os.ReadFile(dir.File(tallyFile))
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return today, unavailable("cannot read the count of the model's calls (%v); delete %s to count from 0", err, dir.File(tallyFile))
	case stored.Day != today.Day:
		return today, nil
	}
	return stored, nil
}

func (t tally) write(dir home.Dir) error {
	data, _ := json.Marshal(t) // a string and a number cannot fail
	return renameio.WriteFile(dir.File(tallyFile), data, 0o600, renameio.WithTempDir(string(dir)))
}

// spendCall counts a call before it is made, so that a crash cannot hide it.
// The caller has the turn, and keeps it until after any refund.
func spendCall(dir home.Dir, limit int) (refund func(), err error) {
	before, err := readTally(dir)
	if err != nil {
		return nil, err
	}
	if before.Calls >= limit {
		return nil, unavailable("the model has reached its limit of %d calls a day, so new text waits until midnight; raise the model's calls_per_day, or narrow the watches that ask", limit)
	}
	if err := (tally{before.Day, before.Calls + 1}).write(dir); err != nil {
		return nil, cannotCount(err)
	}
	return func() { _ = before.write(dir) }, nil // failing that, it errs on the side of the limit
}

func cannotCount(err error) error {
	return unavailable("cannot count the model's calls (%v); see that Apollo Bar's folder can be written", err)
}

package worker

import (
	"encoding/gob"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// outOfMemory is a worker's exit code, and none of Go's own.
const outOfMemory = 75

// Serve works until its parent goes, if this process was started as the task's worker.
// Otherwise it returns. Call it from init, so that any program with the task can do it.
func (t *Task[In, Out]) Serve() {
	if len(os.Args) != 2 || os.Args[1] != t.Argument {
		return
	}
	requests, replies := gob.NewDecoder(os.NewFile(3, "requests")), gob.NewEncoder(os.NewFile(4, "replies"))
	if t.Prepare != nil {
		limit := time.AfterFunc(prepareLimit, func() { os.Exit(1) })
		t.Prepare()
		limit.Stop()
		if replies.Encode(true) != nil {
			os.Exit(0)
		}
	}
	turn := make(chan struct{}, 1)
	for {
		// Reading goes on during the work, to notice at once that the parent has gone.
		var r request[In]
		if requests.Decode(&r) != nil {
			os.Exit(0)
		}
		turn <- struct{}{}
		go func() {
			stop := limitMemory(r.Allowance)
			output := t.Do(r.Input)
			stop()
			if replies.Encode(output) != nil {
				os.Exit(1)
			}
			<-turn
		}()
	}
}

// limitMemory exits once the process needs more than allowance. It watches for itself
// because macOS enforces no limit on memory.
func limitMemory(allowance int) (stop func()) {
	if inUse() > baseAllowance/2 {
		debug.FreeOSMemory() // what the last work left is not this one's
	}
	debug.SetMemoryLimit(int64(allowance))
	ticker, done := time.NewTicker(2*time.Millisecond), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			// The collector strives to keep within the allowance, and may lag behind garbage.
			if inUse() > 2*allowance {
				os.Exit(outOfMemory)
			}
		}
	}()
	return func() { done <- struct{}{} }
}

func inUse() int {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(samples)
	return int(samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64())
}

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher"
)

const pageCount = 1000

// race collects the times of the two programs at one job.
type race struct{ ours, theirs []time.Duration }

func (r *race) report(b *bench, work string, target float64) {
	ours, theirs := median(r.ours), median(r.theirs)
	ratio := float64(theirs) / float64(ours)
	b.row(work, fmt.Sprintf("%.1f× (%v; urlwatch %v)", ratio, ours.Round(100*time.Microsecond), theirs.Round(time.Millisecond)),
		fmt.Sprintf("%.0f×", target), ratio >= target)
}

func (b *bench) pages() {
	var fresh, same, unmodified race
	for range b.rounds {
		ours, theirs := b.apollo(b.pageWatches("plain", pageCount, "changes: true")), b.urlwatch("plain", pageCount, bySelector)
		for _, r := range []*race{&fresh, &same} {
			r.ours = append(r.ours, b.fetching(ours.command("tick", "--all"), pageCount, 0))
			r.theirs = append(r.theirs, b.fetching(theirs(), pageCount, 0))
			ours.verify(pageCount, dispatcher.Waiting)
		}
		ours, theirs = b.apollo(b.pageWatches("etag", pageCount, "changes: true")), b.urlwatch("etag", pageCount, bySelector)
		timed(ours.command("tick"))
		timed(theirs())
		unmodified.ours = append(unmodified.ours, b.fetching(ours.command("tick", "--all"), 0, pageCount))
		unmodified.theirs = append(unmodified.theirs, b.fetching(theirs(), 0, pageCount))
		ours.verify(pageCount, dispatcher.Waiting)
	}
	fresh.report(b, "1,000 new pages", 4)
	same.report(b, "the same bytes again, no ETag", 20)
	unmodified.report(b, "all 304", 10)
}

// fetching times cmd, and checks that the server gave the answers that the row is about.
func (b *bench) fetching(cmd *exec.Cmd, full, notModified int64) time.Duration {
	b.site.full.Store(0)
	b.site.notModified.Store(0)
	took := timed(cmd)
	if b.site.full.Load() != full || b.site.notModified.Load() != notModified {
		log.Fatalf("%v got %d pages and %d 304s, want %d and %d", cmd.Args, b.site.full.Load(), b.site.notModified.Load(), full, notModified)
	}
	return took
}

func (b *bench) list() {
	ours, theirs := b.apollo(b.pageWatches("plain", 20, "changes: true")), b.urlwatch("plain", 20, bySelector)
	timed(ours.command("tick"))
	timed(theirs())
	var r race
	for range 7 * b.rounds {
		r.ours = append(r.ours, timed(ours.command("list")))
		r.theirs = append(r.theirs, timed(theirs("--list")))
	}
	r.report(b, "list, 20 watches", 15)
}

func (b *bench) idle() {
	const minutes = 2 // long enough to hold one of the runtime's periodic collections
	a := b.apollo(b.pageWatches("plain", 100, "changes: true"))
	pid, stop := a.serve()
	defer stop()
	await("the first checks", func() bool {
		return !slices.ContainsFunc(a.watches(), func(w dispatcher.Watch) bool { return w.LastChecked == nil })
	})
	a.verify(100, dispatcher.Waiting)
	time.Sleep(10 * time.Second)

	cpu, written := cpuTime(pid), procValue(pid, "io", "write_bytes")
	time.Sleep(minutes * time.Minute)
	cpu, written = (cpuTime(pid)-cpu)/minutes, procValue(pid, "io", "write_bytes")-written
	// The rest of what is resident is clean pages of the program file, which the kernel takes back at will.
	own, resident := float64(procValue(pid, "status", "RssAnon"))/1024, float64(procValue(pid, "status", "VmRSS"))/1024
	b.row("serve, idle, 100 watches: own memory", fmt.Sprintf("%.1f MiB, of %.1f MiB resident", own, resident), "8 MiB", 0 < own && own <= 8)
	b.row("  CPU a minute", cpu.Round(10*time.Microsecond).String(), "10ms", cpu <= 10*time.Millisecond)
	b.row("  written to disk", fmt.Sprintf("%d bytes", written), "0", written == 0)
}

func (b *bench) scale() {
	b.scaleOf("tick, 10,000 against 1,000: time", "changes: true", dispatcher.Waiting, b.rounds)
	b.scaleOf("the same, all resolving: time", "above: 1", dispatcher.Retired, 1)
}

func (b *bench) scaleOf(work, condition string, status dispatcher.Status, rounds int) {
	measure := func(count, rounds int) (time.Duration, int64) {
		times, peaks := make([]time.Duration, rounds), make([]int64, rounds)
		for i := range rounds {
			a := b.apollo(b.pageWatches("plain", count, condition))
			times[i], peaks[i] = timedWithPeak(a.command("tick"))
			a.verify(count, status)
		}
		return median(times), median(peaks)
	}
	smallTime, smallPeak := measure(pageCount, b.rounds)
	largeTime, largePeak := measure(10*pageCount, rounds)
	slower, larger := float64(largeTime)/float64(smallTime), float64(largePeak)/float64(smallPeak)
	b.row(work, fmt.Sprintf("%.1f× (%.2fs; %.2fs)", slower, largeTime.Seconds(), smallTime.Seconds()), "at most 13×", slower <= 13)
	b.row("  peak memory", fmt.Sprintf("%.1f× (%d MiB; %d MiB)", larger, largePeak/1024, smallPeak/1024), "at most 13×", larger <= 13)
}

// latency runs from a page's answer to the arrival of its news at a webhook, so
// it holds a little more than the time to the start of the send.
func (b *bench) latency() {
	const hanging, trials = 100, 21
	var watches strings.Builder
	for n := range hanging {
		fmt.Fprintf(&watches, "- {id: h%d, run: 'echo >> started; sleep 600', timeout: 10m}\n", n)
	}
	a := b.apollo(watches.String())
	_, stop := a.serve()
	defer stop()
	await("the hanging checks", func() bool {
		started, _ := os.ReadFile(filepath.Join(a.dir, "started"))
		return len(started) == hanging
	})

	var delays []time.Duration
	for n := range trials {
		time.Sleep(500 * time.Millisecond)
		timed(a.command("add", fmt.Sprint("w", n), "--url", b.site.URL+"/ready", "--contains", "Ready", "--notify", "hook", "--no-check"))
		answered := <-b.site.answered
		delays = append(delays, (<-b.site.hooked).Sub(answered).Round(100*time.Microsecond))
	}
	b.row("check's end to send, 100 checks hanging", fmt.Sprintf("%v median, %v worst of %d", median(delays), slices.Max(delays), trials),
		"under 50ms", slices.Max(delays) < 50*time.Millisecond)
}

// Bench measures bin/apollo-watch beside urlwatch, on the same loopback pages in
// one run, and exits 1 if a target is missed. It needs Linux, for /proc.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// bench is what every measurement needs.
type bench struct {
	program, scratch string
	savedFolder      string
	site             *site
	rounds           int
	missed           bool
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	only := flag.String("only", "pages,saved,list,idle,writes,scale,latency", "the measurements to make")
	rounds := flag.Int("rounds", 3, "how many times to run each comparison; the median counts")
	program := flag.String("program", "bin/apollo-watch", "the build to measure")
	saved := flag.String("saved", "", "a folder of real pages, as .html or .html.gz, for the measurement of that name")
	flag.Parse()
	if *only == "saved" && *saved == "" {
		log.Fatal("give -saved a folder of pages")
	}
	if runtime.GOOS != "linux" {
		log.Fatal("this reads /proc, so it needs Linux")
	}
	if _, err := exec.LookPath("urlwatch"); err != nil {
		log.Fatal("urlwatch is not installed; on Debian: apt-get install urlwatch")
	}
	b := &bench{program: must(filepath.Abs(*program)), scratch: must(os.MkdirTemp("", "apollo-bench")), savedFolder: *saved, site: newSite(), rounds: *rounds}

	fmt.Printf("%d cores; pages of %d KB and %d elements\n\n", runtime.NumCPU(), b.site.pageBytes()/1000, b.site.pageElements())
	fmt.Printf(rowFormat, "Work", "Measured", "Target", "")
	for _, m := range []struct {
		name    string
		measure func()
	}{{"pages", b.pages}, {"saved", b.saved}, {"list", b.list}, {"idle", b.idle}, {"writes", b.writes}, {"scale", b.scale}, {"latency", b.latency}} {
		if slices.Contains(strings.Split(*only, ","), m.name) {
			m.measure()
		}
	}
	check(os.RemoveAll(b.scratch))
	if b.missed {
		os.Exit(1)
	}
}

const rowFormat = "%-44s %-46s %-14s %s\n"

func (b *bench) row(work, measured, target string, met bool) {
	verdict := "ok"
	if !met {
		verdict, b.missed = "MISSED", true
	}
	fmt.Printf(rowFormat, work, measured, target, verdict)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func median[T ~int64](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

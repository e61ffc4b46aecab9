package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/system/home"
)

func (b *bench) folder(files ...[2]string) string {
	dir := must(os.MkdirTemp(b.scratch, ""))
	for _, file := range files {
		check(os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600))
	}
	return dir
}

// apollo is apollo-watch with a home of its own.
type apollo struct{ program, dir string }

func (b *bench) apollo(watches string) apollo {
	config := fmt.Sprintf("notify: [log]\nchannels:\n  log: {type: command, run: 'echo >> news'}\n  hook: {type: webhook, url: '%s/hook'}\n", b.site.URL)
	return apollo{b.program, b.folder([2]string{"watches.yaml", watches}, [2]string{"config.yaml", config})}
}

func (b *bench) pageWatches(kind string, count int, condition string) string {
	var watches strings.Builder
	for n := range count {
		fmt.Fprintf(&watches, "- id: p%d\n  url: %s\n  select: %s\n  %s\n", n, b.site.address(kind, n), selector, condition)
	}
	return watches.String()
}

func (a apollo) command(args ...string) *exec.Cmd {
	cmd := exec.Command(a.program, args...)
	cmd.Env = append(os.Environ(), home.Variable+"="+a.dir, "HOME="+a.dir)
	return cmd
}

func (a apollo) watches() []dispatcher.Watch {
	var watches []dispatcher.Watch
	check(json.Unmarshal(must(a.command("list", "--json").Output()), &watches))
	return watches
}

// verify keeps a fast wrong answer from counting.
func (a apollo) verify(count int, status dispatcher.Status) {
	watches := a.watches()
	for n, w := range watches {
		if w.Status != status || !strings.Contains(w.Seen, price(n)) {
			log.Fatalf("want %s and %s, got %+v", status, price(n), w)
		}
	}
	news, _ := os.ReadFile(filepath.Join(a.dir, "news"))
	if len(watches) != count || len(news) != count && status == dispatcher.Retired {
		log.Fatalf("%d watches and %d messages, want %d", len(watches), len(news), count)
	}
}

// serve starts an agent and waits until it listens.
func (a apollo) serve() (pid int, stop func()) {
	agent := a.command("serve")
	check(agent.Start())
	await("the agent", func() bool {
		_, err := os.Stat(filepath.Join(a.dir, "agent.json"))
		return err == nil
	})
	return agent.Process.Pid, func() {
		check(agent.Process.Signal(syscall.SIGTERM))
		check(agent.Wait())
	}
}

// urlwatch returns a maker of commands that share one set of jobs and one cache.
func (b *bench) urlwatch(kind string, count int, filter string) func(args ...string) *exec.Cmd {
	var jobs strings.Builder
	for n := range count {
		fmt.Fprintf(&jobs, "---\nname: p%d\nurl: %s\nfilter: %s\n", n, b.site.address(kind, n), filter)
	}
	dir := b.folder([2]string{"urls.yaml", jobs.String()})
	return func(args ...string) *exec.Cmd {
		cmd := exec.Command("urlwatch", append([]string{"--urls", "urls.yaml", "--config", dir + "/config.yaml", "--cache", dir + "/cache.db"}, args...)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir)
		return cmd
	}
}

// timed gives a command's wall time, from its start to its exit.
func timed(cmd *exec.Cmd) time.Duration {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	err := cmd.Run()
	took := time.Since(start)
	if err != nil || bytes.Contains(output.Bytes(), []byte("ERROR")) {
		log.Fatalf("%v: %v\n%.2000s", cmd.Args, err, &output)
	}
	return took
}

func await(what string, happened func() bool) {
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			log.Fatal("gave up waiting for ", what)
		}
	}
}

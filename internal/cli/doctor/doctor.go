// Package doctor examines Apollo Bar's set-up and names the cure for whatever is wrong.
package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/mac/network"
	"apollobar/internal/system/home"
)

// patience bounds the programs and services that are asked.
const patience = 30 * time.Second

// Level says how much a Line matters.
type Level int

// Only what is Bad keeps a watch from being checked or its news from arriving.
const (
	OK Level = iota
	Note
	Bad
)

func (l Level) String() string { return [...]string{"ok", "note", "bad"}[l] }

// Line is one finding.
type Line struct {
	Subject string
	Level   Level
	// Text says what was found and, unless all is well, the cure.
	Text string
}

// subject makes the lines about one thing.
type subject string

func (s subject) line(level Level, format string, args ...any) Line {
	return Line{string(s), level, fmt.Sprintf(format, args...)}
}

// Examine looks at the files in dir, at the agent that made snapshot, and at
// what this machine lets them do. It sends nothing and raises no prompt.
func Examine(ctx context.Context, dir home.Dir, snapshot dispatcher.Snapshot) []Line {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	executable, _ := os.Executable() // without it, this counts as outside the bundle
	f := readFiles(dir, snapshot)
	login := inspectLogin(ctx)
	return slices.Concat(
		[]Line{f.watchesLine(snapshot), f.configLine(), stateLine(dir, snapshot), agentLine(dir, snapshot, login), login.line(dir)},
		otherFaults(snapshot),
		bundleLines(ctx, executable),
		proxyLines(network.CurrentProxies(), login),
		f.channelLines(ctx),
		f.browserLines(),
		f.modelLines(dir),
	)
}

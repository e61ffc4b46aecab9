package notifiers

import (
	"bytes"
	"context"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
	"apollobar/internal/system/process"
)

// commandLimit, in bytes of JSON, keeps the variables well within what exec allows.
const commandLimit = 64 << 10

// Bash reports a child that was ended by signal n as exit code 128+n.
const (
	signalBase = 128
	lastSignal = 31
)

// command hands the message to a bash one-liner.
type command struct {
	Run string `yaml:"run" is:"required,fileonly"`
}

func (c *command) Validate() error {
	if strings.TrimSpace(c.Run) == "" {
		return problem.Of("run", `run is missing; give the command, such as run: "cat >> ~/news.jsonl"`)
	}
	return nil
}

func (c *command) Send(ctx context.Context, m Message) Result {
	dir, err := os.UserHomeDir()
	if err != nil {
		return failed(NoRC, "no home folder to run the command in; set HOME")
	}
	m = m.fit(func(m Message) bool { return len(jsonLine(m)) <= commandLimit })

	var secrets secret.Values
	script, env, err := secrets.Script(ctx, c.Run)
	if err != nil {
		return failed(NoRC, "%v", err)
	}
	cmd := process.Bash(ctx, script)
	cmd.Dir = dir
	cmd.Stdin = bytes.NewReader(jsonLine(m))
	cmd.Env = append(append(cmd.Env, env...),
		"APOLLO_KEY="+m.Key,
		"APOLLO_KIND="+string(m.Kind),
		"APOLLO_ID="+m.ID,
		"APOLLO_TITLE="+m.Title,
		"APOLLO_BODY="+m.Body,
		"APOLLO_LINK="+m.Link,
		"APOLLO_OBSERVED_AT="+m.ObservedAt.Format(time.RFC3339Nano),
		"APOLLO_POSSIBLE_REPEAT="+strconv.FormatBool(m.PossibleRepeat),
	)
	return runProgram(ctx, "the command", cmd, func(rc int, stderr string) Result {
		if signal := rc - signalBase; 0 < signal && signal <= lastSignal {
			return endedBySignal(rc, "the command", syscall.Signal(signal))
		}
		return failed(rc, "the command exited with %d%s; check the channel's run in config.yaml", rc, plain.Aside(secrets.Hide(plain.LastLine(stderr))))
	})
}

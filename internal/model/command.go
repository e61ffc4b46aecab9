package model

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"

	"apollobar/internal/plain"
	"apollobar/internal/secret"
	"apollobar/internal/system/process"
)

var errEndless = errors.New("the output has no end")

// command is a model behind a one-liner.
type command string

func (c command) send(ctx context.Context, p prompt) (said string, served bool, err error) {
	var secrets secret.Values
	script, env, err := secrets.Script(ctx, string(c))
	if err != nil {
		return "", false, Unusable(err)
	}
	var stdout, stderr boundedOutput
	cmd := process.Bash(ctx, script)
	cmd.Dir, _ = os.UserHomeDir() // without one, it runs where this process does
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(p.String()), &stdout, &stderr
	// It may start the server that it talks to.
	cmd.Kind = process.Launcher

	err = cmd.Run()
	complaint := plain.LastLine(strings.TrimSpace(secrets.Hide(stderr.kept.String())))
	switch {
	case err == nil:
		return secrets.Mask(stdout.kept.String(), ""), true, nil
	case errors.Is(err, errEndless):
		return "", true, badAnswer("the model's command printed more than 1 MiB")
	case aboutLength.MatchString(complaint):
		return "", false, tooLong("the prompt is too long for the model's command%s", plain.Aside(complaint))
	}
	return "", ctx.Err() != nil, unavailable("the model's command failed with %v%s; try the model's run from config.yaml in a terminal", err, plain.Aside(complaint))
}

// boundedOutput fails past maxReply, which ends the command.
type boundedOutput struct{ kept bytes.Buffer }

func (b *boundedOutput) Write(p []byte) (int, error) {
	if b.kept.Len()+len(p) > maxReply {
		return 0, errEndless
	}
	return b.kept.Write(p)
}

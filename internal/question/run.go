package question

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/source/body"
	"apollobar/internal/source/command"
)

var runSource = &Source{
	Kind: Kind{
		Key: setting.Key{
			Name: "run", Help: "a bash `command`; with no condition, exit 0 is resolved and 1 not yet", Syntax: yamlfile.Code,
			Aliases: []string{"command", "cmd", "shell", "script"}, Example: "test -f ~/Backups/done", Command: true,
		},
		Options: []*setting.Key{{
			Name: "dir", Help: "the `folder` that the command runs in (default: your home folder)", Syntax: yamlfile.Prose,
			Aliases: []string{"cwd", "directory", "folder"}, Example: "~/Projects", Incidental: true, Command: true,
		}},
		advise: adviseOnCommand,
	},
	subject: subject{"the output", "the number in the output"},
	alone:   func(Question) string { return "the command succeeds" },
	get:     runCommand,
}

const tryIt = "try it in a terminal"

type ranCommand struct{ command.Outcome }

func runCommand(ctx context.Context, q Question, v *Visit) (*Reply, error) {
	var output io.Writer
	byExitCode := !q.Reads()
	if !byExitCode {
		output = v.Body
	}
	outcome, err := command.Run(ctx, q.Get("run"), q.Get("dir"), output)
	r := ranCommand{outcome}
	switch stage := r.BrokenStage(); {
	case errors.Is(err, command.ErrDir):
		return nil, problem.Errorf("dir", "%v; create the folder or change {dir}", err).WithKey("dir")
	case errors.Is(err, command.ErrSyntax):
		return nil, r.failure("syntax", err.Error(), tryIt)
	case errors.Is(err, command.ErrGaveUp):
		return nil, r.failure("bash", err.Error(), tryIt)
	case errors.Is(err, body.ErrTooLarge):
		return nil, problem.Errorf("too large", "the output is over the limit of 16 MiB; cut it down in the command, with head or grep")
	case err != nil && ctx.Err() != nil:
		return nil, r.failure("timeout", fmt.Sprintf("timed out after %v", v.Timeout), "make the command quicker or raise {timeout}")
	case err != nil:
		return nil, problem.New("start", "cannot start the command: %v", err)
	case r.Signal != 0:
		return nil, r.failure(fmt.Sprintf("signal %d", r.Signal), fmt.Sprintf("the command was ended by signal %d (%v)", r.Signal, r.Signal), tryIt)
	case stage >= 0:
		return nil, r.stageFailure(stage)
	case r.Code > 1 && byExitCode:
		return nil, r.exitFailure("the command", r.Code, "it must exit 0 for resolved or 1 for not yet")
	case byExitCode:
		return &Reply{own: r.verdict()}, nil
	}
	reply := &Reply{Raw: document.Raw{Body: v.Body.Bytes()}}
	if r.Code != 0 {
		reply.failed = r.exitFailure("the command", r.Code, "with a condition it must exit 0")
		if r.Code > 1 || r.Stderr != "" || !noneFound().Match(reply.Raw.Body) {
			return nil, reply.failed
		}
	}
	return reply, nil
}

// noneFound is what grep prints when it exits 1: nothing, or counts of 0.
var noneFound = plain.Pattern(`^(?:(?:.*:)?0\n?)*$`)

const exitedOne = "exit 1"

func (r ranCommand) verdict() *Result {
	said := r.Said()
	seen := cmp.Or(plain.Line(plain.LastLine(said), maxSeen), fmt.Sprintf("exit %d", r.Code))
	if r.Code == 1 {
		return &Result{Seen: seen, Why: "the command exited 1, which means not yet"}
	}
	return &Result{Met: true, Seen: seen, Why: "the command exited 0", Evidence: cmp.Or(said, "The command exited 0.")}
}

func (r ranCommand) stageFailure(stage int) error {
	who := fmt.Sprintf("stage %d of %d in the pipeline", stage+1, len(r.Stages))
	if len(r.Stages) == 1 {
		who = "part of the command"
	}
	return r.exitFailure(who, r.Stages[stage], tryIt)
}

func (r ranCommand) exitFailure(who string, code int, cure string) error {
	switch code {
	case command.NotFound:
		cure = "install the program or give its full path"
	case command.NotExecutable:
		cure = "make the program executable with chmod +x"
	case command.CurlOverHTTP2:
		if r.Stderr == "" {
			cure = "if that is curl, add -S so that it says why"
		}
	}
	return r.failure(fmt.Sprintf("exit %d", code), fmt.Sprintf("%s exited %d", who, code), cure)
}

// failure quotes the end of stderr, where a program's last words are.
func (r ranCommand) failure(cause, what, cure string) error {
	const maxQuote = 400
	for lines := 4; lines > 0 && r.Stderr != ""; lines-- {
		if quote := lastLines(r.Stderr, lines); len(quote) <= maxQuote || lines == 1 {
			return problem.Errorf(cause, "%s: %s; %s", what, plain.Line(quote, maxQuote), cure)
		}
	}
	return problem.Errorf(cause, "%s; %s", what, cure)
}

func lastLines(text string, n int) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

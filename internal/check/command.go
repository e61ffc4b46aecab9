package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"apollobar/internal/check/command"
	"apollobar/internal/check/spool"
	"apollobar/internal/judge"
	"apollobar/internal/plain"
	"apollobar/internal/watch"
)

const maxSeen = 200

// ranCommand is the source of a run watch.
type ranCommand struct {
	command.Outcome
	err error
}

func runCommand(ctx context.Context, w *watch.Watch, output *spool.Buffer) source {
	var whole io.Writer
	if w.Condition.Kind != watch.ExitCode {
		whole = output
	}
	outcome, err := command.Run(ctx, w.Run, w.Dir, whole)
	return ranCommand{outcome, err}
}

func (r ranCommand) settle(m *member) (Result, bool) {
	byExitCode := m.Watch.Condition.Kind == watch.ExitCode
	switch stage := r.BrokenStage(); {
	case errors.Is(r.err, command.ErrDir):
		return failed("dir", "%v; create the folder or change dir", r.err), true
	case errors.Is(r.err, command.ErrSyntax):
		return r.failure("syntax", r.err.Error(), tryIt), true
	case errors.Is(r.err, command.ErrGaveUp):
		return r.failure("bash", r.err.Error(), tryIt), true
	case errors.Is(r.err, spool.ErrTooLarge):
		return failed("too large", "the output is over the limit of 16 MiB; cut it down in the command, with head or grep"), true
	case errors.Is(r.err, spool.ErrDisk):
		return failedWith(r.err), true
	case errors.Is(r.err, context.Canceled):
		return r.failure("timeout", fmt.Sprintf("timed out after %v", m.Watch.Timeout), "make the command quicker or raise timeout"), true
	case r.err != nil:
		return failed("start", "cannot start the command: %v", r.err), true
	case r.Signal != 0:
		return r.failure(fmt.Sprintf("signal %d", r.Signal), fmt.Sprintf("the command was ended by signal %d (%v)", r.Signal, r.Signal), tryIt), true
	case stage >= 0:
		return r.stageFailure(stage), true
	case r.Code > 1 && byExitCode:
		return r.exitFailure("the command", r.Code, "it must exit 0 for resolved or 1 for not yet"), true
	case byExitCode:
		return r.verdict(), true
	case r.Code != 0:
		return r.exitFailure("the command", r.Code, "with a condition it must exit 0"), true
	}
	return Result{}, false
}

const tryIt = "try it in a terminal"

func (r ranCommand) verdict() Result {
	said := r.Said()
	seen := cmp.Or(plain.Line(lastLines(said, 1), maxSeen), fmt.Sprintf("exit %d", r.Code))
	if r.Code == 1 {
		return Result{Seen: seen, Why: "the command exited 1, which means not yet"}
	}
	return Result{Met: true, Seen: seen, Why: "the command exited 0", Evidence: cmp.Or(said, "The command exited 0.")}
}

func (r ranCommand) stageFailure(stage int) Result {
	who := fmt.Sprintf("stage %d of %d in the pipeline", stage+1, len(r.Stages))
	if len(r.Stages) == 1 {
		who = "part of the command"
	}
	return r.exitFailure(who, r.Stages[stage], tryIt)
}

func (r ranCommand) exitFailure(who string, code int, cure string) Result {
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
func (r ranCommand) failure(cause, what, cure string) Result {
	const maxQuote = 400
	for lines := 4; lines > 0 && r.Stderr != ""; lines-- {
		if quote := lastLines(r.Stderr, lines); len(quote) <= maxQuote || lines == 1 {
			return failed(cause, "%s: %s; %s", what, plain.Line(quote, maxQuote), cure)
		}
	}
	return failed(cause, "%s; %s", what, cure)
}

func lastLines(text string, n int) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

func (ranCommand) document(body []byte) judge.Document { return judge.Document{Body: body} }

func (ranCommand) remember(*member, judge.Verdict) Answer { return Answer{} }

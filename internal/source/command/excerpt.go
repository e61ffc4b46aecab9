package command

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"apollobar/internal/plain"
)

// Output of up to keepWhole bytes is kept. Of more, the end says most about how a
// job went, and the two parts together fit the shortest channel's message.
const (
	keepWhole = 4096
	keepStart = 400
	keepEnd   = 1200
)

// excerpt is a writer that keeps the start and the end of any amount of output.
type excerpt struct {
	start, end []byte
	cut        bool
}

func (e *excerpt) Write(p []byte) (int, error) {
	room := keepWhole - len(e.start)
	e.cut = e.cut || len(p) > room
	e.start = append(e.start, p[:min(len(p), room)]...)
	e.end = append(e.end, p[max(0, len(p)-keepEnd):]...)
	if extra := len(e.end) - keepEnd; extra > 0 {
		e.end = append(e.end[:0], e.end[extra:]...)
	}
	return len(p), nil
}

// String cuts between lines where it can, and else between characters.
func (e *excerpt) String() string {
	if !e.cut {
		return strings.TrimSpace(plain.Text(string(e.start)))
	}
	stop := bytes.LastIndexByte(e.start[:keepStart], '\n')
	if stop < 0 {
		for stop = keepStart; stop > 0 && !utf8.RuneStart(e.start[stop]); {
			stop--
		}
	}
	end := bytes.TrimSpace(e.end)
	if _, lines, ok := bytes.Cut(end, []byte("\n")); ok {
		end = lines
	}
	for len(end) > 0 && !utf8.RuneStart(end[0]) {
		end = end[1:]
	}
	return strings.TrimSpace(plain.Text(string(e.start[:stop]) + "\n…\n" + string(end)))
}

const bashName = `\S*bash: (?:eval: )?(?:[^:\n]+ \d+: )?`

// bashEcho matches the lines in which bash repeats a command: after a syntax error,
// for each stage of a killed pipeline, and under set -x.
var bashEcho = plain.Pattern(`(?m)^(?:` + bashName + "`.*'|" + bashName + ` *\d+ .*(?:\n +\d+ .*)*|\++ .*)$\n?`)

var bashPrefix = plain.Pattern(`(?m)^/bin/bash: (?:eval: )?(?:line [01]: )?`)

// withoutSecrets takes credentials out of stderr, and the command line, which may hold any.
func withoutSecrets(stderr, script string) string {
	if stderr == "" {
		return ""
	}
	stderr = bashEcho().ReplaceAllString(stderr, "")
	stderr = bashPrefix().ReplaceAllString(stderr, "bash: ")
	stderr = strings.ReplaceAll(stderr, "near unexpected token `}'", "at a } or at the end")
	// A lone word is only a program's name, which its errors rightly give.
	if script = strings.TrimSpace(script); strings.Contains(script, " ") {
		stderr = strings.ReplaceAll(stderr, script, "the command")
	}
	return strings.TrimSpace(plain.RedactOutput(stderr))
}

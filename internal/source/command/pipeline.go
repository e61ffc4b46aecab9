package command

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"apollobar/internal/plain"
)

// Exit codes with a meaning of their own.
const (
	NotExecutable = 126
	NotFound      = 127
	// CurlOverHTTP2 is any failure in mid-transfer to the curl 8.7.1 of macOS, a 404 included.
	CurlOverHTTP2 = 56

	curlCutOff = 23
	brokenPipe = 128 + 13
)

// reportFD is where bash writes PIPESTATUS: above those that people use by hand.
const reportFD = 27

// The first words of the lines that bash reports.
const (
	parsedWord   = "parsed"
	finishedWord = "finished"
	leftWord     = "left"
)

// report is what bash said of a script.
type report struct {
	// parsed is the only sure sign of good syntax, since after an error inside [[ ]] bash exits 0.
	parsed bool
	// leftEarly says that bash exited before the script's end.
	leftEarly bool
	stages    []int
}

// withReport has bash report the stages of script's last pipeline: from a trap, in
// case script exits, and after it, in case it replaces the trap. The braces make
// bash parse all of it before running any. Nothing here is newer than bash 3.2.
func withReport(script string) string {
	say := func(word string) string {
		// Discarding stderr also keeps these commands out of the trace of set -x.
		return fmt.Sprintf(`{ __apollo_code=$? __apollo_stages=(${PIPESTATUS[@]}); builtin echo %s ${__apollo_stages[@]} >&%d || :; } 2>/dev/null`, word, reportFD)
	}
	return fmt.Sprintf("echo %s >&%d; trap '%s' EXIT; { %s\n\n}; %s; { exit $__apollo_code; } 2>/dev/null",
		parsedWord, reportFD, say(leftWord), script, say(finishedWord))
}

// readReport cannot wait for the pipe to close, since a daemon may have inherited it,
// so it adds a line of its own to stop at.
func readReport(pipe, pipeEnd *os.File) report {
	go pipeEnd.WriteString("\n") //nolint:errcheck // the deadline covers a failure
	_ = pipe.SetReadDeadline(time.Now().Add(10 * time.Second))
	lines := bufio.NewScanner(pipe)
	if !lines.Scan() || lines.Text() != parsedWord {
		return report{}
	}
	lines.Scan()
	word, codes, _ := strings.Cut(lines.Text(), " ")
	r := report{parsed: true, leftEarly: word == leftWord}
	for field := range strings.FieldsSeq(codes) {
		if code, err := strconv.Atoi(field); err == nil {
			r.stages = append(r.stages, code)
		}
	}
	return r
}

// gaveUp reports whether an exit code of 0 hides a fatal error, such as an unset variable
// under set -u. Bash 3.2 loses the code of those when there is an EXIT trap.
func (r report) gaveUp(o Outcome) bool {
	return o.Code == 0 && r.leftEarly && strings.HasPrefix(plain.LastLine(o.Stderr), "bash: ")
}

// BrokenStage returns the index of a stage of the last pipeline whose failure the
// command's exit code hides, or -1.
func (o Outcome) BrokenStage() int {
	// A program that never ran is why those before it lost their reader, and is the one to name.
	// Alone and exiting so it hides nothing, but "! no-such-tool" exits 0 and has found out nothing.
	if i := slices.IndexFunc(o.Stages, neverRan); i >= 0 && (len(o.Stages) > 1 || o.Code == 0) {
		return i
	}
	for i, code := range o.Stages {
		later := o.Stages[i+1:]
		if code > 1 && len(later) > 0 && (!o.cutOff(code) || !slices.Contains(later, 0)) {
			return i
		}
	}
	return -1
}

func neverRan(code int) bool { return code == NotFound || code == NotExecutable }

// Said is the output, or else stderr without curl's complaint of being cut off.
func (o Outcome) Said() string {
	complaint := func(line string) bool {
		return strings.HasPrefix(line, "curl: (") && strings.Contains(line, " writing ")
	}
	return cmp.Or(o.Stdout, strings.Join(slices.DeleteFunc(strings.Split(o.Stderr, "\n"), complaint), "\n"))
}

// cutOff reports whether a stage that exited with code had only lost its reader.
func (o Outcome) cutOff(code int) bool {
	if code == CurlOverHTTP2 {
		const anyFailure = "curl: (56) "
		closed := strings.Count(o.Stderr, anyFailure+"Failure writing output")
		return closed > 0 && closed == strings.Count(o.Stderr, anyFailure)
	}
	return code == brokenPipe || code == curlCutOff
}

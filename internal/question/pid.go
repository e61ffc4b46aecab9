package question

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/system/process"
)

var pidSource = &Source{
	Kind: Kind{Key: setting.Key{
		Name: "pid", Help: "resolve when the process with this `number` has ended", Syntax: yamlfile.Prose,
		Aliases: []string{"process"}, Example: "28175",
		Check: func(value string) *problem.Problem {
			if pidOf(value) <= 0 {
				return problem.Of("pid", "%s is not the number of one process; find it with pgrep -l NAME, or use $! for a shell's last job", plain.Cite(value))
			}
			return nil
		},
	}},
	remembers: true,
	Every:     10 * time.Second,
	alone:     func(q Question) string { return fmt.Sprintf("process %d ends", pidOf(q.Get("pid"))) },
	// It starts no process, and should not wait behind slow commands.
	plan: func(Question) Plan { return Plan{Work: Network} },
	get:  lookForProcess,
}

func pidOf(value string) int {
	pid, err := strconv.ParseInt(strings.TrimSpace(value), 10, 32)
	if err != nil {
		return 0
	}
	return int(pid)
}

// watchedProcess is what the first check found under the number.
type watchedProcess struct {
	ID      process.ID `json:"id"`
	Command string     `json:"command"`
	Since   time.Time  `json:"since"`
}

func lookForProcess(_ context.Context, q Question, v *Visit) (*Reply, error) {
	pid, baseline := pidOf(q.Get("pid")), v.Baseline()
	watched := stateOf[watchedProcess](baseline)
	if watched.ID.PID != pid {
		id, name, running := process.Find(pid)
		if !running {
			// A mistyped number must not pass for a job that is done.
			return nil, problem.Errorf("no process", "no process %d is running, so it has ended already or the number is wrong; check {pid} with ps -p %[1]d", pid).WithKey("pid")
		}
		watched = watchedProcess{id, commandName(name, process.Args(pid)), time.Now().UTC().Truncate(time.Second)}
		baseline = baselineOf(watched)
	}
	who := fmt.Sprintf("%s (process %d)", watched.Command, pid)
	if watched.ID.Running() {
		return &Reply{own: &Result{Seen: who + " is running", Why: "it has not ended", Memory: Memory{Baseline: baseline}}}, nil
	}
	return &Reply{own: &Result{
		Met: true, Seen: who + " has ended", Why: "it is no longer running", Memory: Memory{Baseline: baseline},
		Evidence: fmt.Sprintf("%s has ended. It was watched for %s.", who, roughly(time.Since(watched.Since))),
	}}, nil
}

var plainWord = plain.Pattern(`^[\pL\d][\pL\d._-]{0,23}$`)

// commandName is a program and its first short words, as in "python train.py". It stops
// at an option or an address, which may hold a password.
func commandName(name string, args []string) string {
	if len(args) == 0 || strings.Contains(filepath.Base(args[0]), " ") {
		return plain.Line(name, maxSeen) // a program may have written anything over its arguments
	}
	words := []string{filepath.Base(args[0])}
	for _, arg := range args[1:min(len(args), 3)] {
		if strings.HasPrefix(arg, "-") || strings.ContainsAny(arg, ":= ") || !plainWord().MatchString(filepath.Base(arg)) {
			break
		}
		words = append(words, filepath.Base(arg))
	}
	return plain.Line(plain.Redact(strings.Join(words, " ")), 80)
}

// roughly gives a time in at most two units, such as 2h5m.
func roughly(d time.Duration) string {
	if d < time.Hour {
		return max(0, d).Round(time.Second).String()
	}
	return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
}

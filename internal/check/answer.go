package check

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"apollobar/internal/check/fetch"
	"apollobar/internal/check/pace"
	"apollobar/internal/check/spool"
	"apollobar/internal/judge"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

const (
	largeDocument = 1 << 20
	// leastTimeToJudge saves a document that arrived in the last moment of its timeout.
	leastTimeToJudge = time.Second
)

// A source is what a flight brought back, apart from the body.
type source interface {
	// settle returns m's result if that takes no judging.
	settle(m *member) (Result, bool)
	// document describes the body to the judge.
	document(body []byte) judge.Document
	// remember returns what m should keep of a verdict besides the baseline.
	remember(m *member, verdict judge.Verdict) Answer
}

// run does a flight's work and answers each of its members.
func (c *Checker) run(f *flight, shared *resources) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	members := f.takeOff(stop)
	if len(members) == 0 {
		return
	}
	for _, m := range members {
		if m.Started != nil {
			m.Started()
		}
	}
	body := shared.buffers.NewBuffer()
	defer body.Reset()

	var src source
	crash := guarded(func() Result {
		if members[0].Watch.URL == "" {
			src = runCommand(ctx, &members[0].Watch, body)
		} else {
			src = c.getPage(ctx, shared.client, members, body, &f.progress)
		}
		return Result{}
	})

	var judging sync.WaitGroup
	var tasks []pace.Task
	for _, m := range f.land() {
		result, settled := crash, true
		if src != nil {
			result = guarded(func() (result Result) {
				result, settled = src.settle(m)
				return result
			})
		}
		if settled {
			m.finish(result, f)
			continue
		}
		judging.Add(1)
		tasks = append(tasks, pace.Task{Urgent: m.Urgent, Run: func() {
			defer judging.Done()
			m.finish(guarded(func() Result { return c.judgeBody(m, src, body) }), f)
		}})
	}
	if body.Len() > largeDocument {
		c.largeJudgements.Add(tasks...)
	} else {
		c.judgements.Add(tasks...)
	}
	// Keeping the slot until now is what bounds the number of bodies in memory.
	judging.Wait()
}

func (m *member) finish(result Result, f *flight) {
	if m.Ctx.Err() != nil {
		result = cancelled()
	}
	result.Answered = f.progress.Answered()
	m.Done(result)
}

func (c *Checker) judgeBody(m *member, src source, body *spool.Buffer) Result {
	if m.Ctx.Err() != nil {
		return cancelled()
	}
	data, err := body.Bytes()
	if err != nil {
		return failedWith(err)
	}
	if m.Recall != nil {
		m.Memory.Baseline = m.Recall()
	}
	ctx, cancel := context.WithTimeout(m.Ctx, max(m.timeLeft, leastTimeToJudge))
	defer cancel()
	verdict, err := c.judge(ctx, m.Watch.Question, src.document(data), m.Memory.baselineFor(&m.Watch))
	if err != nil {
		return failedWith(err)
	}
	return Result{
		Met:         verdict.Met,
		Seen:        verdict.Seen,
		Why:         verdict.Why,
		Evidence:    verdict.Evidence,
		Link:        verdict.Link,
		Value:       verdict.Value,
		Memory:      Memory{Baseline: verdict.Baseline, Rendered: m.Watch.Render, Last: src.remember(m, verdict)},
		NewBaseline: verdict.NewBaseline,
	}
}

// guarded turns a panic in check into its failure.
func guarded(check func() Result) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			result = failed("panic", "the check crashed (%s); this is a bug in Apollo Bar, please report it", plain.Line(plain.Redact(fmt.Sprint(cause)), 200))
		}
	}()
	return check()
}

func cancelled() Result { return failed("cancelled", "the check was cancelled") }

func failed(cause, format string, args ...any) Result {
	const maxText = 600
	p := problem.Errorf(cause, format, args...)
	return Result{Failure: &Failure{Cause: cause, Text: plain.Line(p.Error(), maxText), Problem: p}}
}

func failedWith(err error) Result {
	if e, ok := errors.AsType[*fetch.Error](err); ok {
		result := failed(e.Cause, "%s", e.Text)
		result.Failure.Unreachable = e.Unreachable
		return result
	}
	if e, ok := errors.AsType[*judge.Error](err); ok {
		return Result{Failure: &Failure{Cause: e.Cause, Text: e.Text, Problem: problem.New(e.Cause, "%s", e.Text)}}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return failed("timeout", "timed out reading what came back; simplify the select or jq, or raise timeout")
	case errors.Is(err, spool.ErrDisk):
		return failed("disk", "%v; free some disk space", err)
	}
	return failed("error", "%s", plain.Redact(err.Error()))
}

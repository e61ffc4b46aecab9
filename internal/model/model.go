// Package model puts a yes-or-no question about a text to the person's own
// language model, and takes a yes only with a quote that is really in the text.
package model

import (
	"context"
	"errors"
	"time"

	"apollobar/internal/problem"
	"apollobar/internal/system/home"
)

// ErrUnavailable is wrapped by an error that lies with the model and not with one
// text, so that every watch that asks would get it.
var ErrUnavailable = errors.New("the model is unavailable")

// errTooLong is wrapped by an error that a shorter prompt may cure.
var errTooLong = errors.New("the prompt is too long")

// errMoreRoom asks for the same call again, now that the wire allows a longer answer.
var errMoreRoom = errors.New("the answer needs more room")

// The classes of this package's problems. The dispatcher makes one alert of all that have the first.
const (
	classModel     = "model"
	classBadAnswer = "bad answer"
	classTooLong   = "too long"
)

// Model is a model as config.yaml describes it. It is for one goroutine, but any
// number of Models and processes may share a folder.
type Model struct {
	settings Settings
	dir      home.Dir
	wire     wire
	now      func() time.Time
}

// wire carries one prompt to a model and brings back what it said.
type wire interface {
	// send reports through served whether the model may have done any work.
	send(ctx context.Context, p prompt) (said string, served bool, err error)
}

// New returns the model of valid settings, whose calls are counted in dir. It contacts nothing.
func New(settings Settings, dir home.Dir) *Model {
	m := &Model{settings: settings, dir: dir, wire: &server{Settings: settings}, now: time.Now}
	if settings.Run != "" {
		m.wire = command(settings.Run)
	}
	return m
}

// call puts p to the model, and again if it needs more room. Each time counts towards the day's calls.
func (m *Model) call(ctx context.Context, p prompt) (r reply, served bool, err error) {
	if r, served, err = m.callOnce(ctx, p); errors.Is(err, errMoreRoom) {
		r, _, err = m.callOnce(ctx, p)
	}
	return r, served, err
}

// callOnce waits for its turn, and makes one call if the day's limit allows.
func (m *Model) callOnce(ctx context.Context, p prompt) (r reply, served bool, err error) {
	done, err := takeTurn(ctx, m.dir)
	if err != nil {
		return reply{}, false, err
	}
	defer done()
	refund, err := spendCall(m.dir, m.settings.CallsPerDay)
	if err != nil {
		return reply{}, false, err
	}
	bounded, cancel := context.WithTimeout(ctx, m.settings.Timeout)
	defer cancel()
	said, served, err := m.wire.send(bounded, p)
	if !served {
		refund()
	}
	switch {
	case err == nil:
		r, err = parseReply(said)
	case ctx.Err() != nil:
		err = ctx.Err()
	case bounded.Err() != nil:
		err = unavailable("the model gave no answer within %s; raise the model's timeout, or use a smaller model", m.settings.Timeout)
	}
	return r, served, err
}

// IsAtFault reports whether a watch's problem, which may be nil, lies with the model and not with its text.
func IsAtFault(p *problem.Problem) bool { return p != nil && p.Class == classModel }

// unavailable takes a format that reads "cause; cure".
func unavailable(format string, args ...any) *problem.Problem {
	return problem.Errorf(classModel, format, args...).Wrapping(ErrUnavailable)
}

// badAnswer is the error of a model that works, but whose answer on this text is of no use.
func badAnswer(format string, args ...any) error {
	return problem.New(classBadAnswer, format, args...).
		WithCure(`if that lasts, try another model, which "apollo-watch doctor --model" can examine`)
}

func tooLong(format string, args ...any) error {
	return problem.New(classTooLong, format, args...).
		WithCure("give the model a larger context in its server, and set the model's context to the same").Wrapping(errTooLong)
}

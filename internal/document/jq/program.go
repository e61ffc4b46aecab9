package jq

import (
	"context"
	"errors"
	"math"

	"github.com/itchyny/gojq"

	"apollobar/internal/system/process/worker"
)

const (
	maxResults = 100_000
	maxOutput  = 64 << 20
)

// gojq cannot be stopped inside a step, and one step can take all memory.
var task = worker.Task[job, outcome]{Argument: "__jq", Do: job.run}

func init() { task.Serve() }

// Program is a jq program that compiles. It sees no environment, modules or further input.
type Program struct {
	source string
	// Strict gives a SizeError if the results hang on how values of two types are ordered.
	Strict bool
}

// Compile returns the program in source.
func Compile(source string) (Program, error) {
	_, err := compile(source, nil)
	return Program{source: source}, err
}

func compile(source string, order *order) (*gojq.Code, error) {
	query, err := gojq.Parse(source)
	if err != nil {
		return nil, err
	}
	if order != nil {
		return gojq.Compile(query, order.takeOver(query))
	}
	return gojq.Compile(query)
}

// InputError wraps Decode's error for a program's input.
type InputError struct{ error }

func (e *InputError) Unwrap() error { return e.error }

// Run returns what the program gives for each value in input, without the nulls, in
// the types that Decode gives. That is nil, and not only empty, if it gave nothing but nulls. It runs in a process of its own.
func (p Program) Run(ctx context.Context, input string) ([]any, error) {
	o, err := task.Run(ctx, job{p.source, input, p.Strict}, len(input))
	if err != nil {
		return nil, err
	}
	if o.Failure != nil {
		return nil, o.Failure.err()
	}
	if o.Results == nil && o.Nulls {
		return nil, nil
	}
	values := make([]any, len(o.Results))
	for i, r := range o.Results {
		if values[i], err = r.value(); err != nil {
			return nil, err
		}
	}
	return values, nil
}

type job struct {
	Program, Input string
	Strict         bool
}

type outcome struct {
	Results []result
	Nulls   bool
	Failure *failure
}

// result is a value as Text gives it.
type result struct {
	Text     string
	IsString bool
}

func (r result) value() (any, error) {
	switch {
	case r.IsString:
		return r.Text, nil
	case r.Text == "null": // which is how jq writes it
		return math.NaN(), nil
	}
	values, err := Decode(r.Text)
	if err != nil {
		return nil, LimitError("gives a value that " + err.Error())
	}
	return values[0], nil
}

type failure struct {
	Text                       string
	InInput, PastLimit, NoSize bool
}

func failed(err error, inInput bool) outcome {
	_, pastLimit := errors.AsType[LimitError](err)
	text := err.Error()
	return outcome{Failure: &failure{text[:min(len(text), 4096)], inInput, pastLimit, errors.As(err, new(SizeError))}}
}

func (f failure) err() error {
	err := errors.New(f.Text)
	if f.PastLimit {
		err = LimitError(f.Text)
	}
	if f.NoSize {
		err = SizeError(f.Text)
	}
	if f.InInput {
		return &InputError{err}
	}
	return err
}

func (j job) run() outcome {
	if j.Strict {
		return j.runStrictly()
	}
	return j.runWith(nil)
}

func (j job) runWith(order *order) (o outcome) {
	inputs, err := Decode(j.Input)
	if err != nil {
		return failed(err, true)
	}
	code, err := compile(j.Program, order)
	if err != nil {
		return failed(err, false)
	}
	// The results become the parent's memory, so they have limits of their own.
	var count, size, parts int
	for _, input := range inputs {
		iter := code.Run(input)
		for value, more := iter.Next(); more; value, more = iter.Next() {
			if err, isError := value.(error); isError {
				if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.Value() == nil {
					return o
				}
				return failed(err, false)
			}
			r := result{Text: Text(value)}
			if _, r.IsString = value.(string); !r.IsString {
				parts += mostValues(r.Text)
			}
			if count++; count > maxResults {
				return failed(LimitError("gives more than 100,000 results"), false)
			}
			if size += len(r.Text); size > maxOutput || parts > maxValues {
				return failed(LimitError("gives more than 64 MiB, or 2,000,000 values"), false)
			}
			if o.Nulls = o.Nulls || value == nil; value != nil {
				o.Results = append(o.Results, r)
			}
		}
	}
	return o
}

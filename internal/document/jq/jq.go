// Package jq runs a jq program over JSON, with no way out of the process and within bounds.
package jq

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/itchyny/gojq"

	"apollobar/internal/judge/heap"
)

const (
	maxValues  = 2_000_000
	maxResults = 100_000
)

// LimitError is input, or a program, that is past one of the limits.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// Decode returns the JSON values in source, of which there may be one to a
// line. Numbers are json.Number, so that none loses a digit.
func Decode(source string) ([]any, error) {
	if len(source) > maxValues && strings.Count(source, ",")+strings.Count(source, "[")+strings.Count(source, "{") > maxValues {
		return nil, LimitError("holds more than 2,000,000 values")
	}
	// Some services start with this line to keep their answer from running as a script.
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(strings.TrimPrefix(source, ")]}',"), ")]}'")))
	decoder.UseNumber()
	var values []any
	for len(values) <= maxValues {
		var value any
		switch err := decoder.Decode(&value); {
		case err == nil:
			values = append(values, value)
		case errors.Is(err, io.EOF) && len(values) > 0:
			return values, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("it is empty")
		case strings.Contains(err.Error(), "exceeded max depth"):
			return nil, LimitError("is nested more than 10,000 deep")
		default:
			return nil, err
		}
	}
	return nil, LimitError("holds more than 2,000,000 values")
}

// Program is a compiled jq program. It sees no environment, modules or further input.
type Program struct{ code *gojq.Code }

// Compile returns the program in source.
func Compile(source string) (Program, error) {
	query, err := gojq.Parse(source)
	if err != nil {
		return Program{}, err
	}
	code, err := compileGuarded(query)
	return Program{code}, err
}

// Run returns what the program gives for each input, without the nulls.
// The inputs took size bytes as JSON.
func (p Program) Run(ctx context.Context, inputs []any, size int) ([]any, error) {
	ctx, stop := heap.Limit(ctx, size)
	defer stop()
	var results []any
	room := allowance(maxSize)
	count := 0
	for _, input := range inputs {
		for iter := p.code.RunWithContext(ctx, input); ; {
			result, more := iter.Next()
			if !more {
				break
			}
			if err, failed := result.(error); failed {
				if halt := (*gojq.HaltError)(nil); errors.As(err, &halt) && halt.Value() == nil {
					return results, nil
				}
				return nil, explain(ctx, err)
			}
			if count++; count > maxResults {
				return nil, LimitError("gives more than 100,000 results")
			}
			if !room.spend(result, 0) {
				return nil, errTooLarge
			}
			if result != nil {
				results = append(results, result)
			}
		}
	}
	return results, context.Cause(ctx)
}

func explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Text returns a string as it is, and any other value as compact JSON with sorted keys.
func Text(value any) string {
	if s, ok := value.(string); ok {
		return s
	}
	encoded, err := gojq.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(encoded)
}

// Package jq runs a jq program over JSON, with no way out of the process and within bounds.
package jq

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/itchyny/gojq"

	"apollobar/internal/system/process/worker"
)

const maxValues = 2_000_000

// LimitError is input, or a program, that is past one of the limits.
type LimitError = worker.LimitError

// Decode returns the JSON values in source, of which there may be one to a
// line. Numbers are json.Number, so that none loses a digit.
func Decode(source string) ([]any, error) {
	if len(source) > maxValues && mostValues(source) > maxValues {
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

// mostValues is, within one, the most values that source can hold.
func mostValues(source string) int {
	return strings.Count(source, ",") + strings.Count(source, "[") + strings.Count(source, "{")
}

// Encode returns values as JSON, one to a line.
func Encode(values []any) string {
	var text []byte
	for _, value := range values {
		line, _ := gojq.Marshal(value) // it never fails
		text = append(append(text, line...), '\n')
	}
	return string(text)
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

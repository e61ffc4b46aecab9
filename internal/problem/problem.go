// Package problem is an error that a person can act on. Its parts stay apart, so
// that each front end can word the cure in its own terms.
package problem

import (
	"fmt"
	"regexp"
	"strings"
)

// Problem says what went wrong and what to do about it.
type Problem struct {
	// Class is a word or two, such as "status 503", that stay the same while the trouble does.
	Class string `json:"class,omitempty"`
	Cause string `json:"cause"`
	// Cure puts braces round each key of watches.yaml that it names: {until}, {render: true}.
	Cure string `json:"cure,omitempty"`
	// Key is the key of watches.yaml that is at fault, if one is.
	Key string `json:"key,omitempty"`
}

// New returns a Problem whose cause is formatted as by fmt.Sprintf.
func New(class, format string, args ...any) *Problem {
	return &Problem{Class: class, Cause: fmt.Sprintf(format, args...)}
}

// Errorf is New for a format that reads "cause; cure". It is the format that is
// cut in two, so a semicolon in one of the args stays where it is.
func Errorf(class, format string, args ...any) *Problem {
	const seam = "\x00;\x00"
	if false {
		_ = fmt.Sprintf(format, args...) // has vet check the callers
	}
	cause, cure, _ := strings.Cut(fmt.Sprintf(strings.Replace(format, "; ", seam, 1), args...), seam)
	return &Problem{Class: class, Cause: cause, Cure: cure}
}

// WithCure returns p with a cure, formatted as by fmt.Sprintf.
func (p Problem) WithCure(format string, args ...any) *Problem {
	p.Cure = fmt.Sprintf(format, args...)
	return &p
}

// WithKey returns p as the fault of one key.
func (p Problem) WithKey(key string) *Problem {
	p.Key = key
	return &p
}

// Error gives the cause and then the cure, in the terms of watches.yaml.
func (p *Problem) Error() string { return p.In(yamlTerms) }

// Terms names a key, and its value if the cure gives one, as a front end shows them.
type Terms func(key, value string) string

// In gives the cause and then the cure, in a front end's terms.
func (p *Problem) In(terms Terms) string {
	if p.Cure == "" {
		return p.Cause
	}
	return p.Cause + "; " + p.CureIn(terms)
}

var mention = regexp.MustCompile(`\B\{([a-z_]+)(?:: ([^{}]+))?\}`)

// CureIn gives the cure alone, in a front end's terms.
func (p *Problem) CureIn(terms Terms) string {
	return mention.ReplaceAllStringFunc(p.Cure, func(text string) string {
		parts := mention.FindStringSubmatch(text)
		return terms(parts[1], parts[2])
	})
}

func yamlTerms(key, value string) string {
	if value == "" {
		return key
	}
	return key + ": " + value
}

// Package problem is an error that a person can act on. Its parts stay apart, so
// that each front end can word the cure in its own terms.
package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"apollobar/internal/plain"
)

// Problem says what went wrong and what to do about it.
type Problem struct {
	// Class is a word or two, such as "status 503", that stay the same while the trouble does.
	Class string `json:"class,omitempty" secret:"none"`
	Cause string `json:"cause"`
	// Cure puts braces round each key of watches.yaml that it names: {until}, {render: true}.
	Cure string `json:"cure,omitempty"`
	// Key is the key of watches.yaml that is at fault, if one is.
	Key string `json:"key,omitempty" secret:"none"`
	// Line is where the mistake is, or 0 if it is in no file. File is set where that could be in doubt.
	Line int    `json:"line,omitempty"`
	File string `json:"file,omitempty"`

	wrapped error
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

// Invalid is the class of a mistake in what a person wrote.
const Invalid = "invalid"

// Of is Errorf for a mistake in the value of one key.
func Of(key, format string, args ...any) *Problem {
	return Errorf(Invalid, format, args...).WithKey(key)
}

// From returns the Problem in err, or else one whose cause is all that err says.
func From(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	return New("", "%v", err).Wrapping(err)
}

// AtLine returns p with a line. It is nil if p is.
func (p *Problem) AtLine(line int) *Problem {
	if p == nil {
		return nil
	}
	placed := *p
	placed.Line = line
	return &placed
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

// Wrapping returns p as a kind of err, for errors.Is.
func (p Problem) Wrapping(err error) *Problem {
	p.wrapped = err
	return &p
}

func (p *Problem) Unwrap() error { return p.wrapped }

// Error gives any line, and then the Text.
func (p *Problem) Error() string {
	if p.Line == 0 {
		return p.Text()
	}
	return strings.TrimSpace(fmt.Sprintf("%s line %d: ", p.File, p.Line)) + " " + p.Text()
}

// Text gives the cause and then the cure, in the terms of watches.yaml.
func (p *Problem) Text() string {
	if p.Cure == "" {
		return p.Cause
	}
	return p.Cause + "; " + p.CureIn(YAMLTerms)
}

// Terms names a key, and its value if the cure gives one, as a front end shows them.
type Terms func(key, value string) string

var mention = plain.Pattern(`\B\{([a-z_]+)(?:: ([^{}]+))?\}`)

// CureIn gives the cure alone, in a front end's terms.
func (p *Problem) CureIn(terms Terms) string {
	return mention().ReplaceAllStringFunc(p.Cure, func(text string) string {
		parts := mention().FindStringSubmatch(text)
		return terms(parts[1], parts[2])
	})
}

// YAMLTerms are the Terms of watches.yaml.
func YAMLTerms(key, value string) string {
	if value == "" {
		return key
	}
	return key + ": " + value
}

// WithoutPath drops the name of a file from an error, where it would stand twice or differ on every try.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// Package pdf gets the text out of a PDF with PDFium, which is Chrome's reader. That runs as
// WebAssembly, with no way to files or the network, in a worker.
package pdf

import (
	"context"
	"errors"
	"strings"

	"apollobar/internal/problem"
	"apollobar/internal/system/process/worker"
)

// Unreadable is the class of the error for a PDF that cannot be read.
const Unreadable = "unreadable PDF"

var task = worker.Task[string, outcome]{Argument: "__pdf", Prepare: prepare, Do: read}

func init() { task.Serve() }

// Contents is what a reader finds in a PDF. Its dates and other metadata are no part of that.
type Contents struct {
	// Text is clean, with a prose.Seam where a hyphen breaks a line. It is empty for a scan.
	Text string
	// Pictures is a digest of those on pages that have hardly any text, as a scanned one has.
	// It is empty if there are none.
	Pictures string
}

type outcome struct {
	Contents
	Failure *problem.Problem
}

// Read returns what file holds. The error is a *problem.Problem, or that of ctx.
func Read(ctx context.Context, file string) (Contents, error) {
	if isCutOff(file) {
		return Contents{}, problem.Errorf(Unreadable, "the PDF breaks off before its end; if that lasts, check the address")
	}
	o, err := task.Run(ctx, file, len(file))
	switch _, pastLimit := errors.AsType[worker.LimitError](err); {
	case ctx.Err() != nil:
		return Contents{}, ctx.Err()
	case pastLimit:
		return Contents{}, tooLarge(err.Error())
	case err != nil:
		return Contents{}, problem.Errorf(Unreadable, "the PDF cannot be read, as %v; if that lasts, please report it", err)
	case o.Failure != nil:
		return Contents{}, o.Failure
	}
	return o.Contents, nil
}

// isCutOff is asked first, since PDFium makes what it can of half a file, which would pass for a change.
// A file may have several end marks: one for each time that it was added to.
func isCutOff(file string) bool {
	end := strings.LastIndex(file, "%%EOF")
	return end < 0 || strings.Contains(file[end:], " obj")
}

func tooLarge(how string) *problem.Problem {
	return problem.Errorf(Unreadable, "the PDF is too large: reading it %s; watch a smaller file, or its checksum with {run: curl -fsS URL | shasum}", how)
}

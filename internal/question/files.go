package question

import (
	"fmt"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

// aFile starts the text of a baseline that was made of bytes.
const aFile = "a file of "

func notText(d *document.Document) error {
	if d.File != nil {
		return problem.Errorf("not text", "the PDF has no text, only pictures, as a scan has; use {changes} alone, which compares its bytes")
	}
	return problem.Errorf("not text", "%s is an image or other binary data, not text; use {changes} alone, or turn it into text with a {run} command", d.Name())
}

// fileChanges compares what is not text, byte for byte.
func (p *input) fileChanges() (Result, error) {
	if p.Body == "" {
		return Result{}, problem.Errorf("empty file", "the file is empty; if that lasts, check the address")
	}
	size := fmt.Sprintf(aFile+"%d bytes", len(p.Body))
	v := Result{Seen: size, Evidence: fmt.Sprintf("The file has changed. It now has %d bytes.", len(p.Body))}
	if p.File != nil {
		v.Seen = fmt.Sprintf("a PDF with no text, of %d bytes", len(p.Body))
	}
	v.Baseline = Baseline{Digest: digest(p.Body), Text: size}
	v.Met, v.Why = p.differs("the file", v.Baseline.Digest)
	return v, nil
}

// pdfChanges compares a PDF's text, and the pictures of any pages that have next to none.
func (p *input) pdfChanges() (Result, error) {
	text, err := p.Text()
	if err != nil {
		return Result{}, err
	}
	v := Result{Seen: p.Summary(text)}
	if text = prose.Seamless(text); p.File.Pictures != "" && !p.FewLines {
		text += "\n(scanned pages " + p.File.Pictures + ")"
	}
	now := textDigest(text)
	if v.Baseline = p.old; now != p.old.Digest || p.old.Text == "" && p.old.Packed == "" {
		v.Baseline = textBaseline(text, now)
	}
	// Earlier releases kept a digest of any PDF's bytes, as this one does of a scan's.
	if p.old.Digest == digest(p.File.Bytes) {
		now = p.old.Digest
	}
	if v.Met, v.Why = p.differs(p.Name(), now); v.Met {
		before, known := p.old.KeptText()
		if strings.HasPrefix(before, aFile) {
			before, known = "", false
		}
		v.tell(prose.Diff(before, text), known)
	}
	return v, nil
}

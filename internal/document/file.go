package document

import (
	"bytes"
	"context"
	"html"
	"strings"

	"apollobar/internal/document/pdf"
)

// File is a PDF as it came.
type File struct {
	Bytes string
	// Pictures is that of pdf.Contents.
	Pictures string
}

// open is decode, or for a PDF, the reading of its text. That has limits of its own.
func open(ctx context.Context, raw Raw) (*Document, error) {
	if !isPDF(raw) {
		return decode(raw), nil
	}
	file := &File{Bytes: string(raw.Body)}
	contents, err := pdf.Read(ctx, file.Bytes)
	if err != nil {
		return nil, err
	}
	d := &Document{Format: Binary, Body: file.Bytes, File: file, URL: raw.URL, release: func() {}}
	if contents.Text != "" {
		d.Format, d.Body, file.Pictures = PDF, contents.Text, contents.Pictures
		d.markup = "<html><pre>" + html.EscapeString(d.Body)
	}
	return d, nil
}

// isPDF allows for a server that says a word of its own first.
func isPDF(raw Raw) bool {
	before, _, found := bytes.Cut(raw.Body[:min(len(raw.Body), 1024)], []byte("%PDF-"))
	return found && (len(bytes.Trim(before, "\ufeff \t\r\n")) == 0 || strings.HasPrefix(strings.ToLower(raw.ContentType), "application/pdf"))
}

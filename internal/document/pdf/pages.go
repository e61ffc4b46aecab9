package pdf

import (
	"context"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
)

const (
	maxText = 16 << 20
	// maxStamp is the most bytes of text on a page that is taken for a scan, with a number or a scanner's name on it.
	maxStamp = 200
	// brokenWord is what PDFium puts for a hyphen and the line break after it.
	brokenWord = "\ufffe"
)

var errTooMuchText = errors.New("gives more than 16 MiB of text")

// read runs in the worker.
func read(file string) outcome {
	if engine.err != nil {
		return outcome{Failure: problem.Errorf("internal error", "the reader of PDFs cannot start (%v); please report this", engine.err)}
	}
	contents, err := readPages([]byte(file))
	switch {
	case err == nil:
		return outcome{Contents: contents}
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return outcome{Failure: problem.Errorf(Unreadable, "the PDF is encrypted, and needs a password; read it with a command, as in {run: curl -fsS URL | pdftotext -upw PASSWORD - -}")}
	case errors.Is(err, errTooMuchText):
		return outcome{Failure: tooLarge(err.Error())}
	}
	return outcome{Failure: problem.Errorf(Unreadable, "the PDF is damaged; if that lasts, see whether a browser can open it")}
}

// reader is a PDFium that is new for each file, so that none can affect the next.
type reader struct {
	pdfium.Pdfium
	// pictures is the digest of each, end to end.
	pictures []byte
}

func readPages(file []byte) (Contents, error) {
	instance, err := engine.GetInstanceWithContext(context.Background())
	if err != nil {
		return Contents{}, err
	}
	defer instance.Close()
	r := &reader{Pdfium: instance}
	opened, err := r.OpenDocument(&requests.OpenDocument{File: &file})
	if err != nil {
		return Contents{}, err
	}
	count, err := r.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return Contents{}, err
	}
	var all strings.Builder
	for i := range count.PageCount {
		text, err := r.readPage(requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if err != nil {
			return Contents{}, err
		}
		if all.WriteString(text); all.Len() > maxText {
			return Contents{}, errTooMuchText
		}
	}
	contents := Contents{Text: strings.TrimSpace(all.String())}
	if r.pictures != nil {
		digest := sha256.Sum256(r.pictures)
		contents.Pictures = base32.StdEncoding.EncodeToString(digest[:10])
	}
	return contents, nil
}

// readPage returns the page's lines, each with its line break.
func (r *reader) readPage(page requests.Page) (string, error) {
	if err := r.flatten(page); err != nil {
		return "", err
	}
	raw, err := r.text(page)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for line := range strings.Lines(prose.Clean(raw)) {
		if line = strings.TrimSpace(line); line != "" {
			text.WriteString(strings.ReplaceAll(line, brokenWord, string(prose.Seam)) + "\n")
		}
	}
	if text.Len() <= maxStamp {
		err = r.notePagePictures(page)
	}
	return text.String(), err
}

// flatten makes what lies on a page a part of it: filled-in fields, stamps and typed notes.
// The page is then parsed again, which mere links are not worth.
func (r *reader) flatten(page requests.Page) error {
	count, err := r.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil {
		return err
	}
	for i := range count.Count {
		if r.isDrawn(page, i) {
			_, err = r.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: page, Usage: requests.FPDFPage_FlattenUsageNormalDisplay})
			break
		}
	}
	return err
}

func (r *reader) isDrawn(page requests.Page, annotation int) bool {
	opened, err := r.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: annotation})
	if err != nil {
		return false
	}
	kind, err := r.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: opened.Annotation})
	_, _ = r.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: opened.Annotation})
	return err == nil && kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_LINK
}

func (r *reader) text(page requests.Page) (string, error) {
	loaded, err := r.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	defer func() { _, _ = r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	count, err := r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil || count.Count == 0 {
		return "", err
	}
	got, err := r.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: count.Count})
	if err != nil {
		return "", err
	}
	return got.Text, nil
}

func (r *reader) notePagePictures(page requests.Page) error {
	count, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return err
	}
	for i := range count.Count {
		object, err := r.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			return err
		}
		r.notePictures(object.PageObject)
	}
	return nil
}

// notePictures takes an object of any kind. PDFium's answer is an error unless that is a picture, or a group.
func (r *reader) notePictures(object references.FPDF_PAGEOBJECT) {
	if picture, err := r.FPDFImageObj_GetImageDataRaw(&requests.FPDFImageObj_GetImageDataRaw{ImageObject: object}); err == nil {
		digest := sha256.Sum256(picture.Data)
		r.pictures = append(r.pictures, digest[:]...)
	} else if count, err := r.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object}); err == nil {
		for i := range count.Count {
			if inner, err := r.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)}); err == nil {
				r.notePictures(inner.PageObject)
			}
		}
	}
}

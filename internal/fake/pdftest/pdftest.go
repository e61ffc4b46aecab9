// Package pdftest writes small PDFs for tests.
package pdftest

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
)

// Page is what one page shows.
type Page struct {
	// Text is in ASCII, and may have several lines.
	Text string
	// Picture, if set, has a byte for each of its grey dots.
	Picture string
	// Stamp, if set, lies on the page as an annotation.
	Stamp string
	// Drawing is any further content, in PDF's own operators.
	Drawing string
}

// File is a PDF.
type File struct {
	Pages []Page
	// Created is the date in its metadata, such as 20270314.
	Created string
	// Locked makes it ask for a password, and none opens it.
	Locked bool
}

// Of returns a PDF with a page for each text.
func Of(texts ...string) string {
	var f File
	for _, text := range texts {
		f.Pages = append(f.Pages, Page{Text: text})
	}
	return f.String()
}

// String returns the file's bytes.
func (f File) String() string {
	const font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>"
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</CreationDate(D:" + f.Created + ")>>"}
	add := func(object string) string {
		objects = append(objects, object)
		return fmt.Sprintf(" %d 0 R", len(objects))
	}
	var pages []string
	for _, p := range f.Pages {
		content, resources, annotations := show(p.Text, 750)+p.Drawing, font, ""
		if p.Picture != "" {
			picture := stream(fmt.Sprintf("/Subtype/Image/Width %d/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", len(p.Picture)), p.Picture)
			content, resources = content+" 500 0 0 600 50 50 cm /P Do", resources+"/XObject<</P"+add(picture)+">>"
		}
		if p.Stamp != "" {
			look := add(stream("/Subtype/Form/BBox[0 0 300 40]/Resources<<"+font+">>", show(p.Stamp, 10)))
			annotations = "/Annots[" + add("<</Type/Annot/Subtype/Stamp/F 4/Rect[50 50 350 90]/AP<</N"+look+">>>>") + "]"
		}
		pages = append(pages, add("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<<"+resources+">>/Contents"+add(stream("", content))+annotations+">>"))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), strings.Join(pages, ""))
	trailer := "/Root 1 0 R/Info 3 0 R"
	if key := "<" + strings.Repeat("ab", 32) + ">"; f.Locked {
		trailer += "/ID[<01><01>]/Encrypt" + add("<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>")
	}

	file, index := "%PDF-1.4\n%\xe2\xe3\xcf\xd3\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d%s>>\nstartxref\n%d\n%%%%EOF\n", file, index, len(objects)+1, trailer, len(file))
}

func show(text string, top int) string {
	lines := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "\n", ") Tj T* (").Replace(text)
	return fmt.Sprintf("BT /F 12 Tf 14 TL 50 %d Td (%s) Tj ET ", top, lines)
}

func stream(keys, content string) string {
	// Neither the level nor the buffer can fail.
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return fmt.Sprintf("<<%s/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream", keys, packed.Len(), packed.Bytes())
}

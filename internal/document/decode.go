package document

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"apollobar/internal/plain"
)

var xmlDeclaration = plain.Pattern(`^\s*<\?xml\s[^>]*>`)

func decode(raw Raw) *Document {
	const fallback = "windows-1252"
	d := &Document{URL: raw.URL, Rendered: raw.Rendered, release: func() {}}
	media, _, _ := strings.Cut(strings.ToLower(raw.ContentType), ";")
	media = strings.TrimSpace(media)
	encoded, name, stated := charset.DetermineEncoding(raw.Body, raw.ContentType)
	if !stated && media == "text/html" && name == fallback {
		encoded, name, _ = charset.DetermineEncoding(declaration(raw.Body), "")
		d.OnceMisread = name != fallback
	}
	if name == "utf-8" || !stated && media != "text/html" { // only HTML can declare another in its text
		d.Body = strings.TrimPrefix(string(raw.Body), "\ufeff")
	} else {
		// The decoders replace what they cannot read, and so do not fail.
		d.Body, _, _ = transform.String(unicode.BOMOverride(encoded.NewDecoder()), string(raw.Body))
	}
	if d.undecodable = !utf8.ValidString(d.Body); d.undecodable && d.OnceMisread {
		d.Body = withBadBytesApart(d.Body)
	} else if d.undecodable {
		d.Body = strings.ToValidUTF8(d.Body, "\ufffd")
	}

	switch d.Format = d.sniff(media); {
	case d.Format == Binary:
		d.Body = string(raw.Body)
	case d.Format != XML:
		d.markup = d.Body
	case stated: // which overrides the declaration
		d.markup = withoutControls(xmlDeclaration().ReplaceAllString(d.Body, ""))
	default:
		d.markup = withoutControls(string(raw.Body))
	}
	return d
}

// declaration returns the tag that declares a page's encoding, or else one for UTF-8. A browser
// heeds one anywhere in the head, but package charset reads only the first kilobyte.
func declaration(page []byte) []byte {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for read, inHead := 0, true; (inHead || read < 1024) && tokens.Next() != html.ErrorToken; read += len(tokens.Raw()) {
		switch name, _ := tokens.TagName(); string(name) {
		case "body":
			inHead = false
		case "meta":
			if tag := bytes.ToLower(tokens.Raw()); bytes.Contains(tag, []byte("charset")) {
				return append(tag, declaresUTF8...)
			}
		}
	}
	return []byte(declaresUTF8)
}

const declaresUTF8 = "<meta charset=utf-8>"

// withoutControls drops the bytes that XML forbids, and that feeds have all the same.
func withoutControls(markup string) string {
	return string(slices.DeleteFunc([]byte(markup), func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' }))
}

// Format is the kind of text that a Document is.
type Format int

// The formats.
const (
	Plain Format = iota
	HTML
	XML
	JSON
	PDF
	Binary
)

var (
	htmlStart = plain.Pattern(`(?is)^(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*<(?:!doctype html|html|head|body)[\s>]`)
	xmlStart  = plain.Pattern(`(?s)^(?:<!--.*?-->\s*)*<(?:\?xml|rss|feed|rdf:RDF)[\s>]`)
)

// sniff goes by the text as well as the media type, which servers often get wrong.
func (d *Document) sniff(media string) Format {
	text := strings.TrimSpace(d.Body)
	head := text[:min(len(text), 1024)]
	kind, _, _ := strings.Cut(media, "/")
	isMarkup := strings.HasPrefix(head, "<")
	switch {
	case isMarkup && htmlStart().MatchString(head):
		return HTML
	case strings.Contains(head, "\x00") && (!d.IsOutput() || strings.Contains(head, "\ufffd")):
		return Binary
	case isMarkup && (strings.HasSuffix(media, "xml") || xmlStart().MatchString(head)) && !strings.Contains(media, "xhtml"):
		return XML
	case strings.Contains(media, "json"), !d.IsOutput() && IsJSON(text):
		return JSON
	case strings.Contains(media, "html") && strings.ContainsAny(text, "<&"), isMarkup && !d.IsOutput() && strings.HasSuffix(text, ">"):
		return HTML
	case kind == "image", kind == "audio", kind == "video", media == "application/pdf":
		return Binary
	}
	return Plain
}

// IsJSON reports whether text is a JSON object or array.
func IsJSON(text string) bool {
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text))
}

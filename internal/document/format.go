package document

import (
	"encoding/json"
	"strings"

	"apollobar/internal/lazy"
)

// Format is the kind of text that a Document is.
type Format int

// The formats.
const (
	Plain Format = iota
	HTML
	XML
	JSON
	Binary
)

var (
	htmlStart = lazy.Regexp(`(?is)^(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*<(?:!doctype html|html|head|body)[\s>]`)
	xmlStart  = lazy.Regexp(`(?s)^(?:<!--.*?-->\s*)*<(?:\?xml|rss|feed|rdf:RDF)[\s>]`)
)

// sniff goes by the text as well as the media type, which servers often get wrong.
func (d *Document) sniff(media string) Format {
	text := strings.TrimSpace(d.Body)
	head := text[:min(len(text), 1024)]
	kind, _, _ := strings.Cut(media, "/")
	isMarkup := strings.HasPrefix(head, "<")
	switch {
	case strings.HasPrefix(head, "%PDF-"):
		return Binary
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

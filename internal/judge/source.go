package judge

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"apollobar/internal/document/markup"
)

// Document is what a page or a command gave.
type Document struct {
	// Body is at most 16 MiB. It is never modified or retained.
	Body []byte
	// ContentType is the HTTP header, and empty for a command's output.
	ContentType string
	// URL is the final address, for relative links, and empty for a command's output.
	URL string
	// Rendered says that the page has been through a browser.
	Rendered bool
}

type format int

const (
	plainFormat format = iota
	htmlFormat
	xmlFormat
	jsonFormat
	binaryFormat
)

// source is a Document as text.
type source struct {
	body string
	// markup is what parsers get. Those of XML decode it themselves, by its declaration.
	markup   string
	format   format
	url      string
	rendered bool
	// western says that it was read as Windows-1252, which is the default of servers and of browsers.
	western bool

	// notice is nil unless the page is short.
	notice *notice

	// What tree found, once it has been called.
	root    *html.Node
	treeErr error
	release func()
}

var xmlDeclaration = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*<\?xml\s[^>]*>`) })

func newSource(doc Document) *source {
	s := &source{url: doc.URL, rendered: doc.Rendered, release: func() {}}
	media, _, _ := strings.Cut(strings.ToLower(doc.ContentType), ";")
	media = strings.TrimSpace(media)
	encoded, name, stated := charset.DetermineEncoding(doc.Body, doc.ContentType)
	if name == "utf-8" || !stated && media != "text/html" { // only HTML defaults to anything else
		encoded, name = encoding.Nop, "utf-8"
	}
	// The decoders replace what they cannot read, and so do not fail.
	s.body, _, _ = transform.String(unicode.BOMOverride(encoded.NewDecoder()), string(doc.Body))
	s.western = name == "windows-1252"
	if !utf8.ValidString(s.body) { // far quicker than the repair
		s.body = strings.ToValidUTF8(s.body, "\ufffd")
	}

	switch s.format = s.sniff(media); {
	case s.format != xmlFormat:
		s.markup = s.body
	case stated: // which overrides the declaration
		s.markup = withoutControls(xmlDeclaration().ReplaceAllString(s.body, ""))
	default:
		s.markup = withoutControls(string(doc.Body))
	}
	return s
}

// withoutControls drops the bytes that XML forbids, and that feeds have all the same.
func withoutControls(markup string) string {
	return string(slices.DeleteFunc([]byte(markup), func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' }))
}

func (s *source) isOutput() bool { return s.url == "" }

// name is what an error calls the source.
func (s *source) name() string {
	if s.isOutput() {
		return "the output"
	}
	return "the page"
}

var (
	htmlStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)^(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*<(?:!doctype html|html|head|body)[\s>]`)
	})
	xmlStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^(?:<!--.*?-->\s*)*<(?:\?xml|rss|feed|rdf:RDF)[\s>]`)
	})
)

// sniff goes by the text as well as the media type, which servers often get wrong.
func (s *source) sniff(media string) format {
	text := strings.TrimSpace(s.body)
	head := text[:min(len(text), 1024)]
	kind, _, _ := strings.Cut(media, "/")
	isMarkup := strings.HasPrefix(head, "<")
	switch {
	case strings.HasPrefix(head, "%PDF-"):
		return binaryFormat
	case isMarkup && htmlStart().MatchString(head):
		return htmlFormat
	case strings.Contains(head, "\x00") && (!s.isOutput() || strings.Contains(head, "\ufffd")):
		return binaryFormat
	case isMarkup && (strings.HasSuffix(media, "xml") || xmlStart().MatchString(head)) && !strings.Contains(media, "xhtml"):
		return xmlFormat
	case strings.Contains(media, "json"), !s.isOutput() && isJSON(text):
		return jsonFormat
	case strings.Contains(media, "html") && strings.ContainsAny(text, "<&"), isMarkup && !s.isOutput() && strings.HasSuffix(text, ">"):
		return htmlFormat
	case kind == "image", kind == "audio", kind == "video", media == "application/pdf":
		return binaryFormat
	}
	return plainFormat
}

// isJSON reports whether text is a JSON object or array.
func isJSON(text string) bool {
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text))
}

// tree returns the source parsed as XML if it is that, and otherwise as HTML.
func (s *source) tree(ctx context.Context) (*html.Node, error) {
	if s.root == nil && s.treeErr == nil {
		parse := markup.Parse
		if s.format == xmlFormat {
			parse = markup.ParseXML
		}
		if tree, err := parse(ctx, s.markup); err == nil {
			s.root, s.release = tree.Root, tree.Release
		} else {
			s.treeErr = errorf("unreadable markup", "%s %v; watch another address, or pick the text out with a run command", s.name(), err)
		}
	}
	return s.root, s.treeErr
}

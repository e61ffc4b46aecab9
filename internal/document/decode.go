package document

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"apollobar/internal/lazy"
)

var xmlDeclaration = lazy.Regexp(`^\s*<\?xml\s[^>]*>`)

func decode(raw Raw) *Document {
	const fallback = "windows-1252"
	d := &Document{URL: raw.URL, Rendered: raw.Rendered, release: func() {}}
	media, _, _ := strings.Cut(strings.ToLower(raw.ContentType), ";")
	media = strings.TrimSpace(media)
	encoded, name, stated := charset.DetermineEncoding(raw.Body, raw.ContentType)
	if !stated && media == "text/html" && name == fallback {
		encoded, name, _ = charset.DetermineEncoding(declaration(raw.Body), "")
		d.DeclaredLate = name != fallback
	}
	if name == "utf-8" || !stated && media != "text/html" { // only HTML defaults to anything else
		d.Body = strings.TrimPrefix(string(raw.Body), "\ufeff")
	} else {
		// The decoders replace what they cannot read, and so do not fail.
		d.Body, _, _ = transform.String(unicode.BOMOverride(encoded.NewDecoder()), string(raw.Body))
	}
	if !utf8.ValidString(d.Body) { // far quicker than the repair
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

// declaration returns the tag that declares a page's encoding, or nil. A browser
// heeds one anywhere in the head, but package charset reads only the first kilobyte.
func declaration(page []byte) []byte {
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		switch name, _ := tokens.TagName(); string(name) {
		case "body":
			return nil
		case "meta":
			if tag := bytes.ToLower(tokens.Raw()); bytes.Contains(tag, []byte("charset")) {
				return tag
			}
		}
	}
	return nil
}

// withoutControls drops the bytes that XML forbids, and that feeds have all the same.
func withoutControls(markup string) string {
	return string(slices.DeleteFunc([]byte(markup), func(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' }))
}

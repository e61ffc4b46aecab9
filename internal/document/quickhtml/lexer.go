package quickhtml

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	whitespace = " \t\n\f\r"
	// maxAttrs keeps the search for a repeated attribute short.
	maxAttrs = 128
)

// lexer cuts tidy HTML, with no NUL or carriage return, into the tokens of
// html.Tokenizer without copying. Its methods return false to give up.
type lexer struct {
	rest  string
	attrs [maxAttrs]html.Attribute // those of the last token
}

func (l *lexer) next() (html.Token, bool) {
	s := l.rest
	if end := textEnd(s); end > 0 {
		l.rest = s[end:]
		return html.Token{Type: html.TextToken, Data: unescape(s[:end], false)}, true
	}
	switch {
	case len(s) < len("<a>"):
	case isLetter(s[1]):
		return l.tag(html.StartTagToken, s[1:])
	case s[1] == '/' && isLetter(s[2]):
		return l.tag(html.EndTagToken, s[2:])
	case strings.HasPrefix(s, "<!--"):
		// The dashes that open a comment may also close it.
		comment, rest, closed := strings.Cut(s[2:], "-->")
		l.rest = rest
		return html.Token{Type: html.CommentToken}, closed && !strings.Contains(comment, "--!>")
	case s[1] == '?', hasPrefixFold(s, "<!doctype"), strings.HasPrefix(s, "</>"):
		_, rest, closed := strings.Cut(s, ">")
		l.rest = rest
		return html.Token{Type: html.CommentToken}, closed
	}
	return html.Token{}, false
}

// textEnd returns where the first markup in s starts.
func textEnd(s string) int {
	for at := 0; ; at++ {
		i := strings.IndexByte(s[at:], '<')
		if at += i; i < 0 || at+1 == len(s) {
			return len(s)
		}
		if c := s[at+1]; isLetter(c) || c == '/' || c == '!' || c == '?' {
			return at
		}
	}
}

// tag reads a tag, from the first letter of its name.
func (l *lexer) tag(kind html.TokenType, s string) (t html.Token, ok bool) {
	t.Type = kind
	t.Data, s = cutName(s)
	t.DataAtom = atom.Lookup([]byte(t.Data))
	attrs := l.attrs[:0]
	for {
		s = skipSpace(s)
		if strings.HasPrefix(s, "/>") && kind == html.StartTagToken {
			t.Type, s = html.SelfClosingTagToken, s[1:]
		}
		if strings.HasPrefix(s, ">") {
			t.Attr, l.rest = attrs, s[1:]
			return t, true
		}
		if strings.HasPrefix(s, "/") {
			s = s[1:]
			continue
		}
		var a html.Attribute
		if a.Key, s = cutName(s); a.Key == "" || len(attrs) == maxAttrs {
			return t, false
		}
		if s = skipSpace(s); strings.HasPrefix(s, "=") {
			a.Val, s = cutValue(skipSpace(s[1:]))
		}
		repeated := false
		for i := range attrs {
			repeated = repeated || attrs[i].Key == a.Key
		}
		if !repeated {
			attrs = append(attrs, a)
		} else if strings.HasSuffix(a.Val, "/") {
			return t, false // html.Tokenizer may take that slash for the tag's own
		}
	}
}

// cutName returns the name that starts s, in lower case. At a character that no tidy name has, it ends the source.
func cutName(s string) (name, rest string) {
	upper := false
	for i := range len(s) {
		switch c := s[i]; {
		case 'a' <= c && c <= 'z':
		case c == '>', c == '=', c == '/', isSpace(c):
			if upper {
				return strings.ToLower(s[:i]), s[i:]
			}
			return s[:i], s[i:]
		case c >= 0x80:
			return "", ""
		default:
			upper = upper || isLetter(c)
		}
	}
	return "", ""
}

func cutValue(s string) (value, rest string) {
	if s != "" && (s[0] == '"' || s[0] == '\'') {
		value, rest, _ = strings.Cut(s[1:], s[:1])
	} else if end := strings.IndexAny(s, whitespace+">"); end >= 0 {
		value, rest = s[:end], s[end:]
	}
	return unescape(value, true), rest
}

// rawText reads the content and the end tag of an element that holds no markup.
func (l *lexer) rawText(start *html.Token) (string, bool) {
	s := l.rest
	for at := 0; ; at += len("</") {
		i := strings.Index(s[at:], "</")
		if i < 0 {
			return "", false
		}
		if at += i; !hasPrefixFold(s[at+len("</"):], start.Data) {
			continue
		}
		l.rest = s[at:]
		end, ok := l.next()
		text := s[:at]
		if start.DataAtom == atom.Title || start.DataAtom == atom.Textarea {
			text = unescape(text, false)
		}
		// A script that writes a script inside a comment hides an end tag.
		if start.DataAtom == atom.Script {
			if _, commented, found := strings.Cut(text, "<!--"); found && strings.Contains(strings.ToLower(commented), "<script") {
				return "", false
			}
		}
		return text, ok && end.Data == start.Data
	}
}

func skipSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}

func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\f' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

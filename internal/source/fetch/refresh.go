package fetch

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// refreshWindow is how far into a page a meta refresh is looked for.
const refreshWindow = 16 << 10

// metaRefresh returns where the start of a page sends its reader at once, or "".
// The tokenizer skips noscript, whose refresh is meant for browsers without scripts.
func metaRefresh(head []byte) string {
	if !bytes.Contains(head, []byte("fresh")) && !bytes.Contains(head, []byte("FRESH")) {
		return ""
	}
	for tokens := html.NewTokenizer(bytes.NewReader(head)); tokens.Next() != html.ErrorToken; {
		if tag := tokens.Token(); tag.DataAtom == atom.Meta {
			attributes := map[string]string{}
			for _, a := range tag.Attr {
				attributes[a.Key] = a.Val
			}
			if strings.EqualFold(attributes["http-equiv"], "refresh") {
				return refreshTarget(attributes["content"])
			}
		}
	}
	return ""
}

// refreshTarget returns the address in "0; url=/next", or "" if there is none or a wait.
func refreshTarget(content string) string {
	content = strings.TrimSpace(content)
	end := strings.IndexAny(content, ";, ")
	if end <= 0 {
		return ""
	}
	if seconds, _, _ := strings.Cut(content[:end], "."); strings.Trim(seconds, "0") != "" {
		return ""
	}
	target := strings.TrimLeft(content[end:], ";, \t\r\n")
	if name, value, ok := strings.Cut(target, "="); ok && strings.EqualFold(strings.TrimSpace(name), "url") {
		target = strings.TrimSpace(value)
	}
	if target != "" && (target[0] == '\'' || target[0] == '"') {
		target, _, _ = strings.Cut(target[1:], target[:1])
	}
	return target
}

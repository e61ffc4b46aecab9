// Package secret looks up ${secret:NAME} in the keychain and ${env:NAME} in the
// environment, at each use, and hides what it found in whatever comes back.
package secret

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"unicode"

	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// Class is the class of every problem with a secret.
const Class = "secret"

const longestName = 64

// reference also matches near misses, so that they are errors and not sent as text.
var reference = plain.Pattern(`(?i)\$\{ *(secret|env) *: *([^}]*?) *(\}|$)`)

// In reports whether any of texts holds a reference.
func In(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "${") && reference().MatchString(text) })
}

// Reference is the text that stands for the secret of that name.
func Reference(name string) string { return "${secret:" + name + "}" }

// Names lists the secrets of the keychain that text refers to.
func Names(text string) []string {
	var names []string
	for _, match := range reference().FindAllStringSubmatch(text, -1) {
		if strings.EqualFold(match[1], "secret") {
			names = append(names, match[2])
		}
	}
	return names
}

// Replace puts the same text in place of each reference.
func Replace(text, with string) string {
	if !In(text) {
		return text
	}
	return reference().ReplaceAllLiteralString(text, with)
}

// CheckName does not repeat a bad name, which may be the value by mistake.
func CheckName(name string) error {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
	if name == "" || len(name) > longestName || name[0] == '-' || strings.Trim(name, alphabet) != "" {
		return problem.Errorf(Class, "that cannot be the name of a secret or a variable; use up to %d letters, digits, _, - and .", longestName)
	}
	return nil
}

func isOneLine(value string) bool { return !strings.ContainsFunc(value, unicode.IsControl) }

// Values remembers what was looked up for one use, so as to hide it. The zero value is ready.
type Values struct {
	echoes []*echo
	// named are those that Mask knows: the values of references, the parts of one that is an address, and long cookies.
	named []string
}

// expand replaces each reference with what write makes of its value, given the
// text so far. A value is never searched for references itself.
func (v *Values) expand(ctx context.Context, text string, write func(before, value string) string) (string, error) {
	if !In(text) {
		return text, nil
	}
	expanded, end := "", 0
	for _, at := range reference().FindAllStringSubmatchIndex(text, -1) {
		if at[6] == at[7] {
			return "", problem.Errorf(Class, "a reference is never closed; write it as ${secret:NAME} or ${env:NAME}")
		}
		value, err := lookUp(ctx, strings.ToLower(text[at[2]:at[3]]), text[at[4]:at[5]])
		if err != nil {
			return "", err
		}
		v.remember(value)
		expanded += text[end:at[0]]
		expanded, end = expanded+write(expanded, value), at[1]
	}
	return expanded + text[end:], nil
}

func lookUp(ctx context.Context, store, name string) (value string, err error) {
	if err := CheckName(name); err != nil {
		return "", err
	}
	if store == "secret" {
		if value, err = get(ctx, name); err != nil {
			return "", err
		}
	} else if value = strings.TrimSpace(os.Getenv(name)); value == "" {
		return "", problem.Errorf(Class, "the variable %s is not set where Apollo Bar runs; an agent that starts at login sees none of a shell's, so store the value with: apollo-watch secret set %s, and write %s",
			name, name, Reference(name))
	}
	if !isOneLine(value) {
		return "", problem.Errorf(Class, "the value of %s has a line break or a control character; set it again, on one line", name)
	}
	return value, nil
}

// Text expands the references in text.
func (v *Values) Text(ctx context.Context, text string) (string, error) {
	return v.expand(ctx, text, func(_, value string) string { return value })
}

// URL escapes each value for its place in the address. One may also be the
// start of the address, its host, or several steps of its path.
func (v *Values) URL(ctx context.Context, address string) (string, error) {
	_, rest, _ := strings.Cut(Replace(address, "x"), "://")
	authority, _, _ := strings.Cut(rest, "/")
	address, err := v.expand(ctx, address, func(before, value string) string {
		_, rest, _ := strings.Cut(before, "://")
		switch {
		case before == "":
			if u, err := url.Parse(value); err == nil { // a server repeats only what it was sent
				v.remember(u.Path)
				v.remember(u.RawQuery)
			}
		case strings.ContainsAny(before, "?#"):
			return url.QueryEscape(value)
		case strings.Contains(rest, "/"):
			return (&url.URL{Path: value}).EscapedPath()
		case strings.Contains(authority, "@") && !strings.Contains(rest, "@"):
			return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
		}
		return value
	})
	// Basic credentials are sent in base64, where a short value has no spelling of its own.
	if u, bad := url.Parse(address); bad == nil && u.User != nil {
		if password, _ := u.User.Password(); v.Within(u.User.Username() + ":" + password) {
			v.add(u.User.Username() + ":" + password)
		}
	}
	return address, err
}

// Body escapes each value for a request's body of this media type. One may also be the whole body.
func (v *Values) Body(ctx context.Context, body, mediaType string) (string, error) {
	whole := strings.TrimSpace(Replace(body, "")) == ""
	return v.expand(ctx, body, func(_, value string) string {
		switch mediaType = strings.ToLower(mediaType); {
		case whole:
		case strings.Contains(mediaType, "json"):
			quoted, _ := json.Marshal(value) // a string cannot fail
			return string(quoted[1 : len(quoted)-1])
		case strings.Contains(mediaType, "xml"):
			return html.EscapeString(value)
		case strings.Contains(mediaType, "urlencoded"):
			return url.QueryEscape(value)
		}
		return value
	})
}

// Header returns a copy of header with its references expanded.
func (v *Values) Header(ctx context.Context, header http.Header) (_ http.Header, err error) {
	header = header.Clone()
	for name, values := range header {
		if err = v.each(ctx, values); err != nil {
			return nil, err
		}
		// One value may be a whole header, of which a server repeats only a cookie or the token.
		for _, value := range values {
			if !slices.Contains(v.named, value) {
				continue
			}
			if _, token, ok := strings.Cut(value, " "); ok && strings.EqualFold(name, "Authorization") {
				v.add(token)
			} else if strings.EqualFold(name, "Cookie") {
				v.addCookies(strings.Split(value, ";"))
			}
		}
	}
	return header, nil
}

func (v *Values) each(ctx context.Context, texts []string) (err error) {
	for i := range texts {
		if texts[i], err = v.Text(ctx, texts[i]); err != nil {
			return err
		}
	}
	return nil
}

// Script prepares a bash script. The values go in its environment, where they
// are never read as code and ps does not show them.
func (v *Values) Script(ctx context.Context, script string) (expanded string, env []string, err error) {
	expanded, err = v.expand(ctx, script, func(before, value string) string {
		name := fmt.Sprint("APOLLO_SECRET_", len(env)+1)
		env = append(env, name+"="+value)
		quote := openQuote(before)
		return quote + `"$` + name + `"` + quote
	})
	return expanded, env, err
}

// openQuote is the quote that is open at the end of a script, if any.
func openQuote(script string) string {
	open := ""
	for i := 0; i < len(script); i++ {
		switch c := script[i : i+1]; {
		case c == `\` && open != "'":
			i++
		case c == open:
			open = ""
		case open == "" && (c == "'" || c == `"`):
			open = c
		}
	}
	return open
}

// Fill expands, in place, the settings of a channel or the model. A command is
// left for Script, though a secret that it lacks is an error here too.
func (v *Values) Fill(ctx context.Context, settings any) (err error) {
	for _, field := range setting.Fields(settings) {
		switch target := field.Target.(type) {
		case *string:
			switch {
			case field.Command:
				_, err = v.Text(ctx, *target)
			case field.Name == "url":
				*target, err = v.URL(ctx, *target)
			default:
				*target, err = v.Text(ctx, *target)
			}
		case *[]string:
			*target = slices.Clone(*target)
			err = v.each(ctx, *target)
		case *http.Header:
			*target, err = v.Header(ctx, *target)
		}
		if err != nil {
			return problem.From(err).WithKey(field.Name)
		}
	}
	return nil
}

// FillWithExamples puts its example in each setting that holds a reference, so that the
// others can be validated without opening the keychain.
func FillWithExamples(settings any) {
	for _, field := range setting.Fields(settings) {
		if target, ok := field.Target.(*string); ok && In(*target) && !field.Command {
			*target = field.Example
		}
	}
}

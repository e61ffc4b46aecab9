package importing

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"apollobar/internal/files/watch"
	"apollobar/internal/plain"
)

// job is one of the other tool's watches, on its way to becoming a draft.
type job struct {
	// file is set where it comes from one of several in a backup.
	file string
	line int
	name string

	draft   watch.Draft
	headers map[string]string
	// reason is the first thing that would make the draft mean something else.
	reason string
	notes  []string
}

func newJob(line int) *job {
	return &job{line: line, draft: watch.NewDraft("changes", "true", "repeat", "true"), headers: map[string]string{}}
}

// refuse leaves the job out. Like note, it must be given nothing that could be a credential.
func (j *job) refuse(format string, args ...any) {
	j.reason = cmp.Or(j.reason, fmt.Sprintf(format, args...))
}

// note says how the watch will differ, where its news stays the same.
func (j *job) note(text string) {
	if !slices.Contains(j.notes, text) {
		j.notes = append(j.notes, text)
	}
}

func (j *job) setName(name string) {
	if !strings.Contains(name, "://") { // an address is no name, and may hold a token
		j.name = plain.Line(norm.NFC.String(plain.Redact(name)), 200)
	}
}

func (j *job) setAddress(address string) {
	address = strings.ReplaceAll(strings.TrimSpace(address), " ", "%20")
	if strings.HasPrefix(address, "file:") {
		j.refuse("it reads a file of this machine, which takes a command such as cat")
	}
	j.draft.Set("url", address)
}

func (j *job) setLink(link string) {
	if link = strings.TrimSpace(link); plain.IsWebLink(link) {
		j.draft.Set("link", strings.ReplaceAll(link, " ", "%20"))
	}
}

// setHeader replaces any of that name. An empty value removes it.
func (j *job) setHeader(name, value string) {
	name, value = http.CanonicalHeaderKey(strings.TrimSpace(name)), strings.TrimSpace(value)
	if j.headers[name] = value; value == "" {
		delete(j.headers, name)
	}
}

// setRequest comes after the last setHeader.
func (j *job) setRequest(method, body string) {
	usual := http.MethodGet
	if body != "" {
		usual = http.MethodPost
	}
	if method = strings.ToUpper(method); method != usual {
		j.draft.Set("method", method)
	}
	j.draft.Set("body", body)
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(j.headers)) {
		lines = append(lines, name+": "+j.headers[name])
	}
	j.draft.SetList("headers", lines)
}

var simpleName = plain.Pattern(`^[A-Za-z][A-Za-z_.-]{0,30}\d?[a-z]{0,8}$`)

// named returns a key's or a filter's name for a message, unless it may be a value that slipped into its place.
func named(name string) string {
	if simpleName().MatchString(name) {
		return name
	}
	return plain.Hidden
}

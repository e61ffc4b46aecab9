package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"syscall"

	"apollobar/internal/mac/network"
	"apollobar/internal/plain"
)

// complaintIn returns the error that a response holds, even under status 200, or "".
func complaintIn(got response) string {
	var body struct {
		Error   json.RawMessage
		Message string
	}
	_ = json.Unmarshal(unlisted(got.body), &body) // it may be no JSON at all
	if got.status != http.StatusOK {
		return cmp.Or(wordsOf(body.Error), body.Message, http.StatusText(got.status), "no reason given")
	}
	if len(body.Error) > len("{}") && body.Error[0] == '{' {
		return cmp.Or(wordsOf(body.Error), string(body.Error))
	}
	return wordsOf(body.Error)
}

// unlisted takes an error out of the array that Gemini wraps it in.
func unlisted(body []byte) []byte {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		return list[0]
	}
	return body
}

// wordsOf reads the value of "error": text, or an object with a message. OpenRouter's message only
// says that a provider failed, whose own response it gives beside that.
func wordsOf(value json.RawMessage) string {
	var text string
	var object struct {
		Message  string
		Metadata struct{ Raw string }
	}
	// Servers differ in which of these they send, so each may fail.
	_ = json.Unmarshal(value, &text)
	_ = json.Unmarshal(value, &object)
	if raw := object.Metadata.Raw; raw != "" {
		return cmp.Or(complaintIn(response{status: http.StatusOK, body: []byte(raw)}), raw)
	}
	return cmp.Or(text, object.Message)
}

var (
	aboutLength  = regexp.MustCompile(`(?i)context[ _](length|size|window|overflow)|too long|too many tokens`)
	aboutKey     = regexp.MustCompile(`(?i)\b(api|auth)[ _]key`)
	aboutContent = regexp.MustCompile(`(?i)guardrail|content[ _](filter|policy|management)|moderation|flagged|unsupported language`)
)

// refused explains a complaint.
func (e *endpoint) refused(got response, complaint string) error {
	said := e.aside(complaint)
	cure := "see that the server works, and that the model's url and name are right"
	switch status := got.status; {
	case status == http.StatusTooManyRequests:
		cure = "wait, or look at the account's limits"
	case strings.HasPrefix(complaint, "Failed to parse input"): // llama.cpp, of what its own model wrote
		return badAnswer("the model's answer is malformed%s", said)
	case status == http.StatusRequestEntityTooLarge, aboutLength.MatchString(complaint):
		return tooLong("the prompt is too long for %s%s", e.host, said)
	case aboutContent.MatchString(complaint):
		return badAnswer("the model refused to answer%s", said)
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusBadRequest && aboutKey.MatchString(complaint):
		cure = "check the model's key"
	case status == http.StatusPaymentRequired:
		cure = "add credit to the account"
	case status == http.StatusNotFound:
		cure = "see that it has the model " + plain.Line(e.hide(e.Name), maxShown) + ", and check the model's url, which usually ends in /v1"
	case status/100 == 3:
		cure = "set the model's url to the address that it redirects to"
	case status == http.StatusOK:
		return unavailable("the model's server %s reports an error%s", e.host, said).WithCure("%s", cure)
	}
	return unavailable("the model's server %s answered %d%s", e.host, got.status, said).WithCure("%s", cure)
}

// unreachable explains a request that brought no whole response.
func (e *endpoint) unreachable(err error) error {
	// What follows a quotation mark is an address or the server's bytes.
	reason, _, _ := strings.Cut(err.Error(), `"`)
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		reason = errno.Error()
	}
	return unavailable("the model's server %s does not answer%s", e.host, e.aside(reason)).
		WithCure("%s", cmp.Or(network.LocalCure(err), "start it, or check the model's url"))
}

// aside puts a server's words in brackets, for the end of a cause.
func (e *endpoint) aside(words string) string { return plain.Aside(e.hide(words)) }

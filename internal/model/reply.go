package model

import (
	"encoding/json"
	"regexp"
	"strings"

	"apollobar/internal/plain"
)

// maxShown is the most characters of a model's or a server's words that are passed on.
const maxShown = 200

// reply is a well-formed answer. Nothing in it has been checked against the text.
type reply struct {
	yes        bool
	quote, why string
}

// thoughts end as a server or "ollama run" marks them.
var thoughts = regexp.MustCompile(`(?s)^[^{].*(?:</think>|\.\.\.done thinking\.)`)

// parseReply takes the one JSON object that starts or ends what was said. One in the
// middle may be the page's own, which the model only repeats.
func parseReply(said string) (reply, error) {
	said = strings.TrimSpace(thoughts.ReplaceAllString(strings.TrimSpace(plain.Text(said)), ""))
	if said == "" || strings.HasPrefix(said, "<think>") {
		return reply{}, badAnswer("the model's answer is empty")
	}
	var object struct{ Answer, Quote, Why string }
	start, end := strings.Index(said, "{"), strings.LastIndex(said, "}")+1
	if 0 <= start && start < end && (isFence(said[:start]) || isFence(said[end:])) &&
		json.Unmarshal([]byte(said[start:end]), &object) == nil {
		if answer := strings.ToLower(strings.Trim(object.Answer, " .")); answer == "yes" || answer == "no" {
			return reply{answer == "yes", object.Quote, plain.Line(object.Why, maxShown)}, nil
		}
	}
	return reply{}, badAnswer("the model did not answer yes or no in the form asked for, but said %q", plain.Line(said, maxShown))
}

// isFence reports whether text is nothing, or the edge of a block of Markdown code.
func isFence(text string) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	return text == "" || text == "```" || text == "```json"
}

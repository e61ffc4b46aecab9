// Package modeltest is a scripted model on loopback, which speaks the OpenAI-compatible API.
package modeltest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Call is one prompt that the model got.
type Call struct {
	// Prompt is all of it, Text what was set apart, and Question what was asked about that.
	Prompt, Text, Question string
}

// Script returns what the model says.
type Script func(Call) string

// Yes is a well-formed yes.
func Yes(quote string) string { return say("yes", quote) }

// No is a well-formed no.
func No() string { return say("no", "") }

func say(answer, quote string) string {
	text, _ := json.Marshal(map[string]string{"answer": answer, "quote": quote, "why": "it is scripted"})
	return string(text)
}

// Finds says yes, and quotes the first of sentences that the text has. Without one it says no.
func Finds(sentences ...string) Script {
	return func(c Call) string {
		for _, sentence := range sentences {
			if strings.Contains(c.Text, sentence) {
				return Yes(sentence)
			}
		}
		return No()
	}
}

// Server is a running model.
type Server struct {
	// URL is for the url of config.yaml.
	URL string

	mu     sync.Mutex
	script Script
	calls  []Call
}

// Start serves script until the test ends.
func Start(t testing.TB, script Script) *Server {
	s := &Server{script: script}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", s.complete)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Follow changes the script. With nil the server answers 503.
func (s *Server) Follow(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Calls returns those since it was last asked.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := slices.Clone(s.calls)
	s.calls = nil
	return calls
}

var layout = regexp.MustCompile(`(?s)\n<text-\w+>\n(.*)\n</text-\w+>\n\nQuestion: (.*)\n$`)

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	var request struct{ Messages []struct{ Content string } }
	var call Call
	err := json.NewDecoder(r.Body).Decode(&request)
	for _, message := range request.Messages {
		call.Prompt += message.Content
	}
	parts := layout.FindStringSubmatch(call.Prompt)
	if err != nil || parts == nil {
		http.Error(w, `{"error": "that is no prompt"}`, http.StatusBadRequest)
		return
	}
	call.Text, call.Question = parts[1], parts[2]

	s.mu.Lock()
	script := s.script
	s.calls = append(s.calls, call)
	s.mu.Unlock()
	if script == nil {
		http.Error(w, `{"error": "the model is loading"}`, http.StatusServiceUnavailable)
		return
	}
	_, _ = w.Write([]byte(Completion(script(call))))
}

// Completion is the body of a response in which the model said this.
func Completion(said string) string {
	content, _ := json.Marshal(said)
	return `{"choices": [{"message": {"role": "assistant", "content": ` + string(content) + `}, "finish_reason": "stop"}]}`
}

package model

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// ollama is Ollama's own chat API. Its OpenAI-compatible one cannot set the
// context, and cuts a prompt that is too long without a word.
type ollama struct{}

// findDialect asks a server whether it is Ollama. The port does not tell, since apfel has the same.
// An https address is a hosted model or a proxy, whose other routes are not ours to try.
func (e *endpoint) findDialect(ctx context.Context) (dialect, error) {
	if e.base.Scheme == "https" {
		return &openAI{}, nil
	}
	got, err := e.do(ctx, http.MethodGet, ollamaRoot(e.base), nil)
	switch {
	case err != nil && !got.sent:
		return nil, err
	case string(got.body) == "Ollama is running":
		return ollama{}, nil
	}
	return &openAI{}, nil
}

func ollamaRoot(base *url.URL) *url.URL {
	root := *base
	root.Path = strings.TrimSuffix(root.Path, "/v1") + "/"
	return &root
}

type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []message       `json:"messages"`
	Format   json.RawMessage `json:"format"`
	Think    json.RawMessage `json:"think"`
	// These three are on unless they are sent as false.
	Stream   bool `json:"stream"`
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
	Options  struct {
		Context     int `json:"num_ctx"`
		MaxTokens   int `json:"num_predict"`
		Temperature int `json:"temperature"`
	} `json:"options"`
}

func (ollama) request(base *url.URL, s Settings, p prompt) (*url.URL, any) {
	// Thinking can use up the context before the answer starts.
	r := ollamaRequest{Model: s.Name, Messages: p.messages(), Format: json.RawMessage(schema), Think: json.RawMessage("false")}
	if strings.Contains(s.Name, "gpt-oss") { // it says nothing if it may not think
		r.Think = json.RawMessage(`"low"`)
	}
	r.Options.Context, r.Options.MaxTokens = s.Context, maxAnswer
	return ollamaRoot(base).JoinPath("api/chat"), r
}

func (ollama) adapt(string) bool { return false }

// makeRoom has none to make: thoughts must fit the context, with the prompt.
func (ollama) makeRoom() bool { return false }

func (ollama) read(body []byte) (completion, error) {
	var r struct {
		Message *message
		Done    bool
		Stop    string `json:"done_reason"`
	}
	if err := json.Unmarshal(body, &r); err != nil {
		return completion{}, err
	}
	if r.Message == nil {
		return completion{}, errors.New("no message")
	}
	if !r.Done {
		r.Stop = "length"
	}
	return completion{content: r.Message.Content, stop: r.Stop}, nil
}

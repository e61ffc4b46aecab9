package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
)

const (
	// maxAnswer stops a model that runs on.
	maxAnswer = 2048
	// maxThoughts is for a model that has used that up before it answered, since thinking counts against the same limit.
	maxThoughts = 16384
)

// openAI is the chat API that most servers have. Each refuses some option of it.
type openAI struct{ thinks, noLimit, noTemperature, noFormat bool }

type openAIRequest struct {
	Model       string          `json:"model"`
	Messages    []message       `json:"messages"`
	Stream      bool            `json:"stream"`
	MaxTokens   int             `json:"max_tokens,omitempty"`
	Temperature *int            `json:"temperature,omitempty"`
	Format      json.RawMessage `json:"response_format,omitempty"`
}

func (o *openAI) request(base *url.URL, s Settings, p prompt) (*url.URL, any) {
	r := openAIRequest{Model: s.Name, Messages: p.messages()}
	switch {
	case o.noLimit:
	case o.thinks:
		r.MaxTokens = maxThoughts
	default:
		r.MaxTokens = maxAnswer
	}
	if !o.noTemperature {
		r.Temperature = new(0)
	}
	if !o.noFormat {
		r.Format = json.RawMessage(`{"type":"json_schema","json_schema":{"name":"answer","strict":true,"schema":` + schema + `}}`)
	}
	return base.JoinPath("chat/completions"), r
}

func (o *openAI) adapt(complaint string) bool {
	before := *o
	names := func(option string) bool { return strings.Contains(strings.ToLower(complaint), option) }
	o.noLimit = o.noLimit || names("max_tokens")
	o.noTemperature = o.noTemperature || names("temperature")
	o.noFormat = o.noFormat || names("response_format") || names("json_schema")
	return *o != before
}

func (o *openAI) makeRoom() bool {
	made := !o.thinks && !o.noLimit
	o.thinks = true
	return made
}

func (*openAI) read(body []byte) (completion, error) {
	var r struct {
		Choices []struct {
			Message struct {
				Content, Refusal string
				// LM Studio may put the whole answer here.
				Reasoning string `json:"reasoning_content"`
			}
			Stop string `json:"finish_reason"`
		}
		Usage struct {
			PromptTokens int `json:"prompt_tokens"`
		}
	}
	if err := json.Unmarshal(body, &r); err != nil {
		return completion{}, err
	}
	if len(r.Choices) == 0 {
		return completion{}, errors.New("no choices")
	}
	c := r.Choices[0]
	if c.Stop != "length" { // or it is only the start of a thought
		c.Message.Content = cmp.Or(strings.TrimSpace(c.Message.Content), c.Message.Reasoning)
	}
	return completion{c.Message.Content, c.Message.Refusal, c.Stop, r.Usage.PromptTokens}, nil
}

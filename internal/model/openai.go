package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
)

// maxAnswer stops a model that runs on, and leaves room for one that thinks first.
const maxAnswer = 2048

// openAI is the chat API that most servers have. Each refuses some option of it.
type openAI struct{ noLimit, noTemperature, noFormat bool }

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
	if !o.noLimit {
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
	return completion{cmp.Or(strings.TrimSpace(c.Message.Content), c.Message.Reasoning), c.Message.Refusal, c.Stop, r.Usage.PromptTokens}, nil
}

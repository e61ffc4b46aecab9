package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"

	"apollobar/internal/mac/network"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
)

// maxReply is the most bytes that are taken from a server or a command.
const maxReply = 1 << 20

// A redirect is not followed, so that the text and the key go only where the person said.
var transport = &http.Transport{Proxy: network.Proxy, ForceAttemptHTTP2: true, DisableKeepAlives: true}

// server is a model behind an HTTP API.
type server struct {
	Settings
	// dialect is nil until the first call.
	dialect dialect
	// cutAt is the server's real context, once it has cut a prompt to that.
	cutAt int
}

// dialect is one form of the chat API.
type dialect interface {
	request(base *url.URL, s Settings, p prompt) (to *url.URL, body any)
	// adapt reports whether a request can be made without what a complaint is about.
	adapt(complaint string) bool
	// makeRoom reports whether a request can be made with more room for thinking.
	makeRoom() bool
	read(body []byte) (completion, error)
}

// completion is a server's answer, in any dialect.
type completion struct {
	content, refusal string
	// stop is why the model stopped writing.
	stop         string
	promptTokens int
}

// wentOnThinking reports whether the room of an answer that was cut off went on something else. Not every server counts thoughts apart.
func (c completion) wentOnThinking() bool {
	return tokens(c.content) < maxAnswer/2 || strings.HasPrefix(strings.TrimSpace(c.content), "<think>")
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func (p prompt) messages() []message { return []message{{"system", p.system}, {"user", p.user}} }

// endpoint is a server with its secrets looked up, for one call.
type endpoint struct {
	Settings
	base *url.URL
	// host names it in an error.
	host    string
	secrets secret.Values
}

func (s *server) endpoint(ctx context.Context) (*endpoint, error) {
	e := &endpoint{Settings: s.Settings, host: s.host()}
	if err := e.secrets.Fill(ctx, &e.Settings); err != nil {
		return nil, Unusable(err)
	}
	if err := e.Validate(); err != nil {
		return nil, Unusable(err)
	}
	e.base, _ = url.Parse(e.URL) // Validate has parsed it
	// The address of the route is forgiven in place of the API's.
	e.base.Path, e.base.RawPath = strings.TrimSuffix(strings.TrimRight(e.base.Path, "/"), "/chat/completions"), ""
	e.Key = strings.TrimSpace(e.Key)
	return e, nil
}

// hide takes the secrets out of a server's words.
func (e *endpoint) hide(text string) string { return e.secrets.Hide(e.hideKey(text)) }

// hideKey leaves a short key, which is a stand-in such as "ollama" and may also be a word of the text.
func (e *endpoint) hideKey(text string) string {
	if len(e.Key) >= 10 {
		text = strings.ReplaceAll(text, e.Key, plain.Hidden)
	}
	return text
}

func (s *server) send(ctx context.Context, p prompt) (said string, served bool, err error) {
	e, err := s.endpoint(ctx)
	if err != nil {
		return "", false, err
	}
	if s.dialect == nil {
		if s.dialect, err = e.findDialect(ctx); err != nil {
			return "", false, err
		}
	}
	for {
		to, request := s.dialect.request(e.base, e.Settings, p)
		payload, err := json.Marshal(request)
		if err != nil {
			return "", false, err
		}
		got, err := e.do(ctx, http.MethodPost, to, payload)
		if err != nil {
			return "", got.sent, err
		}
		complaint := complaintIn(got)
		if complaint == "" {
			said, err := s.accept(e, p, got.body)
			return e.secrets.Mask(e.hideKey(said), ""), true, err
		}
		if got.status != http.StatusBadRequest && got.status != http.StatusUnprocessableEntity || !s.dialect.adapt(complaint) {
			err := e.refused(got, complaint)
			return "", got.status == http.StatusOK || problem.From(err).Class == classBadAnswer, err
		}
	}
}

// accept returns what the model said, if it read all of p and finished its answer.
func (s *server) accept(e *endpoint, p prompt, body []byte) (string, error) {
	c, err := s.dialect.read(body)
	switch {
	case err != nil:
		return "", unavailable("%s did not answer as a model's server does; check the model's url, which usually ends in /v1", e.host)
	case wasCut(p, c.promptTokens, cmp.Or(s.cutAt, s.Context)):
		s.cutAt = c.promptTokens
		return "", tooLong("%s read only %d tokens of the prompt, and dropped the rest", e.host, c.promptTokens)
	case c.refusal != "", c.stop == "content_filter":
		return "", badAnswer("the model refused to answer%s", e.aside(c.refusal))
	case c.stop == "length" && c.wentOnThinking() && s.dialect.makeRoom():
		return "", errMoreRoom
	case c.stop == "length":
		return "", problem.New(classBadAnswer, "the model's answer was cut off before its end").
			WithCure("a model's thinking takes room from its answer, so use one that does not think, such as %s", exampleName)
	case c.stop == "error":
		return "", badAnswer("the model failed part of the way through its answer")
	}
	return c.content, nil
}

type response struct {
	// sent says that the server got the request, even if no answer came.
	sent   bool
	status int
	body   []byte
}

func (e *endpoint) do(ctx context.Context, method string, to *url.URL, payload []byte) (response, error) {
	var sent atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		WroteRequest: func(info httptrace.WroteRequestInfo) { sent.Store(info.Err == nil) },
	})
	request, err := http.NewRequestWithContext(ctx, method, to.String(), bytes.NewReader(payload))
	if err != nil {
		return response{}, e.unreachable(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if password, ok := to.User.Password(); ok {
		request.SetBasicAuth(to.User.Username(), password)
	}
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	answer, err := transport.RoundTrip(request)
	if err != nil {
		return response{sent: sent.Load()}, e.unreachable(err)
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxReply))
	if err != nil {
		return response{sent: true}, e.unreachable(err)
	}
	return response{true, answer.StatusCode, body}, nil
}

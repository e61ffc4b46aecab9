package notifiers

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

const (
	ntfyMessageBytes = 4095 // a longer one would become an attachment
	ntfyRequestBytes = 8191 // a longer one is refused
	ntfyTitleBytes   = 1024 // our own, to leave the request room for the rest
	ntfyTopicLength  = 64
)

// ntfy's codes for a 429 that a short wait does not cure.
const (
	ntfyDailyQuota   = 42908
	ntfyFailedLogins = 42909
)

// ntfy publishes to a topic on an ntfy server.
type ntfy struct {
	URL      string `yaml:"url" label:"Topic address" example:"https://ntfy.sh/my-topic" help:"Anyone who knows it can read your news." is:"required,address,topic"`
	Token    string `yaml:"token" label:"Access token" example:"tk_example" help:"Only for a topic that needs a login." is:"secret,rare"`
	Priority string `yaml:"priority" label:"Priority" example:"high" choices:"default min low high max" is:"rare"`
}

func (*ntfy) about() About {
	return About{
		Title: "ntfy", Name: "push", Summary: "A push notification in the free ntfy app, for iPhone or Android. No account is needed.",
		lookFor: "Look in the ntfy app, which must be subscribed to the same topic on the same server.",
	}
}

func (n *ntfy) priority() (int, error) {
	// ntfy's own second name for max
	return parsePriority(strings.Replace(strings.ToLower(n.Priority), "urgent", "max", 1), 1, "min", "low", "default", "high", "max")
}

type ntfyMessage struct {
	Topic    string `json:"topic"`
	Title    string `json:"title,omitempty"`
	Message  string `json:"message"`
	Click    string `json:"click,omitempty"`
	Priority int    `json:"priority,omitempty"`
	// SequenceID makes a repeat replace the first copy, in the apps that can.
	SequenceID string `json:"sequence_id"`
}

func (n *ntfy) Validate() error {
	_, _, address := n.serverAndTopic()
	_, priority := n.priority()
	if err := checkToken("token", n.Token, "one such as tk_example"); err != nil && strings.TrimSpace(n.Token) != "" {
		return err
	}
	return cmp.Or(address, priority)
}

// serverAndTopic splits URL, because JSON is published to the server's root.
func (n *ntfy) serverAndTopic() (*url.URL, string, error) {
	const example = "https://ntfy.sh/my-topic"
	server, err := parseAddress(n.URL, example)
	if err != nil {
		return nil, "", err
	}
	path := strings.TrimRight(server.Path, "/")
	start := strings.LastIndexByte(path, '/') + 1
	topic := path[start:]
	if topic == "" || len(topic) > ntfyTopicLength || strings.ContainsFunc(topic, separatesWords) {
		return nil, "", problem.Of("url", "url does not end in a topic of up to 64 letters, digits, - and _; write it like %s", example)
	}
	server.Path = path[:start]
	return server, topic, nil
}

func (n *ntfy) Send(ctx context.Context, m Message) Result {
	server, topic, err := n.serverAndTopic()
	if err != nil {
		return failed(NoRC, "%v", err)
	}
	m = m.fit(func(m Message) bool {
		p := n.message(topic, m)
		return len(p.Title) <= ntfyTitleBytes && len(p.Message) <= ntfyMessageBytes && len(jsonLine(p)) <= ntfyRequestBytes
	})
	header := http.Header{}
	if token := strings.TrimSpace(n.Token); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	result, reply := request{
		to: server, header: header, body: jsonLine(n.message(topic, m)),
		secrets: []string{topic}, credentials: "token",
	}.post(ctx)

	var answer struct {
		Event string `json:"event"`
		Code  int    `json:"code"`
	}
	_ = json.Unmarshal(reply, &answer) // without it, the status alone decides
	switch {
	case result.Outcome == Sent && answer.Event == "message":
		result.Proof = Verified
	case result.Outcome == Failed && answer.Code == ntfyDailyQuota:
		result.Error = "the ntfy server's daily quota of messages is used up; wait for tomorrow, or use an account with a higher one"
		result.RetryAfter = max(result.RetryAfter, time.Hour)
	case result.Outcome == Failed && answer.Code == ntfyFailedLogins:
		result.Error = "the ntfy server has seen too many failed logins; check the channel's token"
	}
	return result
}

func (n *ntfy) message(topic string, m Message) ntfyMessage {
	p := ntfyMessage{Topic: topic, Title: m.Title, Message: m.details(), SequenceID: m.Key}
	p.Priority, _ = n.priority()
	if strings.TrimSpace(p.Message) == "" {
		p.Message = m.Title // or ntfy would say "triggered"
	}
	if plain.IsWebLink(m.Link) {
		p.Click = m.Link
	}
	return p
}

package notifiers

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// webhookLimit, in characters, is Discord's, and the lowest that receivers commonly have.
const webhookLimit = 2000

const webhookExample = "https://example.com/hook"

const (
	formatJSON    = "json"
	formatSlack   = "slack"
	formatDiscord = "discord"
)

// webhook posts JSON to an address.
type webhook struct {
	URL     string      `yaml:"url" label:"Webhook address" example:"https://example.com/hook" is:"required,address,secret"`
	Format  string      `yaml:"format" label:"Format" example:"json" choices:"json slack discord" help:"What the address expects."`
	Headers http.Header `yaml:"headers" label:"Headers" example:"Authorization: Bearer …" help:"One to a line." is:"secret,rare"`
}

func (w *webhook) format() string { return cmp.Or(strings.ToLower(w.Format), formatJSON) }

func (*webhook) about() About {
	return About{Title: "Webhook", Name: "chat", Summary: "A post in Slack or Discord, or to any address that takes JSON."}
}

func (w *webhook) Validate() error {
	if _, err := parseAddress(w.URL, webhookExample); err != nil {
		return err
	}
	if f := w.format(); f != formatJSON && f != formatSlack && f != formatDiscord {
		return problem.Of("format", "format is not one that a webhook has; use json, slack or discord")
	}
	for name, values := range w.Headers {
		// A bad name is not repeated: it may be a whole header, secret included.
		if !httpguts.ValidHeaderFieldName(name) {
			return problem.Of("headers", "headers has a name with a space or punctuation in it; write each as Name: value")
		}
		if !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return problem.Of("headers", "the header %s has a line break or control character; put its value on one line", name)
		}
	}
	return nil
}

func (w *webhook) Send(ctx context.Context, m Message) Result {
	to, err := parseAddress(w.URL, webhookExample)
	if err != nil {
		return failed(NoRC, "%v", err)
	}
	r := request{to: to, header: w.Headers, key: m.Key, credentials: "url and headers", waitsInMilliseconds: w.isOldDiscord(to.Path)}
	switch w.format() {
	case formatSlack:
		r.body = jsonLine(slackMessage{Text: fitWebhook(m, slackText)})
	case formatDiscord:
		message := discordMessage{Content: fitWebhook(m, discordText), Flags: discordNoPreviews}
		message.AllowedMentions.Parse = []string{}
		r.body = jsonLine(message)
		// Without wait, Discord answers 204 even for a message that it did not save.
		query := to.Query()
		query.Set("wait", "true")
		to.RawQuery = query.Encode()
	default:
		r.body = []byte(fitWebhook(m, func(m Message) string { return string(jsonLine(m)) }))
	}

	result, reply := r.post(ctx)
	var saved struct {
		ID string `json:"id"`
	}
	if result.Outcome == Sent && w.format() == formatDiscord && json.Unmarshal(reply, &saved) == nil && saved.ID != "" {
		result.Proof = Verified
	}
	return result
}

var (
	// discordHook matches Discord's address for any format, such as the one that ends in /slack.
	discordHook = plain.Pattern(`/api/(v\d+/)?webhooks/\d+/`)
	// discordInSeconds matches the versions from 8 on.
	discordInSeconds = plain.Pattern(`/api/v([89]|\d\d+)/`)
)

// isOldDiscord includes an address with no version, which is what Discord gives a person to copy.
func (w *webhook) isOldDiscord(path string) bool {
	return (w.format() == formatDiscord || discordHook().MatchString(path)) && !discordInSeconds().MatchString(path)
}

// fitWebhook measures m after rendering, since escapes take room too.
func fitWebhook(m Message, render func(Message) string) string {
	return render(m.fit(func(m Message) bool { return characters(render(m)) <= webhookLimit }))
}

// slackMessage spells out its false values, which are not Slack's defaults.
type slackMessage struct {
	Text        string `json:"text"`
	Markdown    bool   `json:"mrkdwn"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

func slackText(m Message) string { return escapeMarkup(m.text()) }

const discordNoPreviews = 1 << 2

type discordMessage struct {
	Content         string `json:"content"`
	Flags           int    `json:"flags"`
	AllowedMentions struct {
		// Parse must be there and empty for a mention to ping nobody.
		Parse []string `json:"parse"`
	} `json:"allowed_mentions"`
}

// discordMarkup matches what Discord would format, and links so as to spare them.
var discordMarkup = plain.Pattern(`(?m)https?://[^\s<>\[\]]+|\\[^0-9A-Za-z\s]|[*~|\x60]|__+|\b_|_\b|\]\(|^ *(?:-#?|#+|>+) `)

func discordText(m Message) string {
	return discordMarkup().ReplaceAllStringFunc(m.text(), func(match string) string {
		if plain.IsWebLink(match) {
			return match
		}
		var escaped strings.Builder
		for _, r := range match {
			if strings.ContainsRune("\\*~|`_[]()#>-", r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		return escaped.String()
	})
}

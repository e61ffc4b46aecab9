package notifiers

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"apollobar/internal/problem"
)

const (
	telegramAPI   = "https://api.telegram.org"
	telegramLimit = 4096
)

// telegram writes to a chat as the person's own bot.
type telegram struct {
	Token string `yaml:"token" label:"Bot token" example:"123456:ABC-example" help:"In Telegram, send /newbot to @BotFather. Then open your new bot and press Start." is:"required,secret"`
	Chat  string `yaml:"chat" label:"Chat ID" example:"123456789" help:"Your own number in Telegram, which a bot such as @userinfobot tells you." is:"required"`
	URL   string `yaml:"url" label:"Server" example:"https://api.telegram.org" help:"Only for a Bot API server of your own." is:"address,rare"`
}

// telegramMessage names no parse mode, so the text is never formatted.
type telegramMessage struct {
	Chat    string `json:"chat_id"`
	Text    string `json:"text"`
	Preview struct {
		Disabled bool `json:"is_disabled"`
	} `json:"link_preview_options"`
}

func (*telegram) about() About {
	return About{
		Title: "Telegram", Name: "telegram", Summary: "A message from a Telegram bot of your own.",
		lookFor: "Look in Telegram, in the chat with your bot.",
	}
}

func (t *telegram) Validate() error {
	if err := checkToken("token", t.Token, "the token that @BotFather gave the bot"); err != nil {
		return err
	}
	if strings.ContainsAny(t.Token, "/%") {
		return problem.Of("token", "token is not a bot's token; give the token alone, such as 123456:ABC-example")
	}
	switch chat := strings.TrimSpace(t.Chat); {
	case chat == "":
		return problem.Of("chat", "chat is missing; give the chat's number, or @name for a public channel")
	case !isDigits(strings.TrimPrefix(chat, "-")) && !strings.HasPrefix(chat, "@"):
		return problem.Of("chat", "chat is not a chat's id; give its number, or @name for a public channel")
	}
	_, err := parseAddress(cmp.Or(t.URL, telegramAPI), telegramAPI)
	return err
}

func (t *telegram) Send(ctx context.Context, m Message) Result {
	if err := t.Validate(); err != nil {
		return failed(NoRC, "%v", err)
	}
	server, _ := parseAddress(cmp.Or(t.URL, telegramAPI), telegramAPI)
	m = m.fit(func(m Message) bool { return characters(m.text()) <= telegramLimit })
	message := telegramMessage{Chat: strings.TrimSpace(t.Chat), Text: m.text()}
	message.Preview.Disabled = true
	result, reply := request{
		to: server.JoinPath("bot"+strings.TrimSpace(t.Token), "sendMessage"), body: jsonLine(message),
		secrets: []string{t.Token}, credentials: "token",
	}.post(ctx)

	var answer struct {
		OK          *bool
		Description string
		Parameters  struct {
			RetryAfter json.Number `json:"retry_after"`
			MovedTo    int64       `json:"migrate_to_chat_id"`
		}
	}
	_ = json.Unmarshal(reply, &answer) // without it, the status alone decides
	result.RetryAfter = max(result.RetryAfter, retryAfter(answer.Parameters.RetryAfter.String(), time.Second))
	switch {
	case answer.OK == nil, result.Outcome == Unknown:
	case *answer.OK && result.Outcome == Sent:
		result.Proof = Verified
	case result.RC == http.StatusUnauthorized, result.RC == http.StatusNotFound:
		return failed(result.RC, "Telegram does not know the bot's token; copy the channel's token again from @BotFather")
	case answer.Parameters.MovedTo != 0:
		return failed(result.RC, "the group has a new id; set the channel's chat to %d", answer.Parameters.MovedTo)
	case result.RC == http.StatusForbidden, strings.Contains(answer.Description, "chat not found"):
		return failed(result.RC, "the bot may not write to that chat; open the bot in Telegram and press Start, and check the channel's chat")
	case result.Outcome == Sent:
		return failed(result.RC, "Telegram did not take the message; check the channel's settings")
	}
	return result
}

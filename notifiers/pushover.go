package notifiers

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"apollobar/internal/plain"
)

const (
	pushoverAPI = "https://api.pushover.net"

	pushoverMessageLimit = 1024
	pushoverTitleLimit   = 250
	pushoverLinkLimit    = 512

	pushoverEmergency = 2
)

// pushover sends through Pushover's message API.
type pushover struct {
	User     string `yaml:"user" label:"User key" example:"u1234example" help:"In the Pushover app's settings." is:"required,secret"`
	Token    string `yaml:"token" label:"Application token" example:"a1234example" help:"Make one at pushover.net/apps/build." is:"required,secret"`
	Priority string `yaml:"priority" label:"Priority" example:"high" choices:"normal lowest low high emergency"`
	URL      string `yaml:"url" label:"Server" example:"https://api.pushover.net" help:"Only for a relay of your own." is:"address,rare"`
}

func (*pushover) about() About {
	return About{
		Title: "Pushover", Name: "pushover", Summary: "A push notification that can repeat until you see it. Needs the paid Pushover app.",
		lookFor: "Look in the Pushover app.",
	}
}

func (p *pushover) priority() (int, error) {
	return parsePriority(p.Priority, -2, "lowest", "low", "normal", "high", "emergency")
}

func (p *pushover) Validate() error {
	_, priority := p.priority()
	_, address := parseAddress(cmp.Or(p.URL, pushoverAPI), pushoverAPI)
	return cmp.Or(
		checkToken("user", p.User, "the user key from the Pushover app's settings"),
		checkToken("token", p.Token, "the token of an application made at pushover.net/apps/build"),
		priority, address)
}

func (p *pushover) Send(ctx context.Context, m Message) Result {
	if err := p.Validate(); err != nil {
		return failed(NoRC, "%v", err)
	}
	server, _ := parseAddress(cmp.Or(p.URL, pushoverAPI), pushoverAPI)
	result, reply := request{
		to: server.JoinPath("1", "messages.json"), body: []byte(p.form(m).Encode()),
		header:  http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
		secrets: []string{p.Token, p.User}, credentials: "token",
	}.post(ctx)

	var answer struct {
		Status      *int
		Info        string
		Token, User string // "invalid" for the one at fault
	}
	_ = json.Unmarshal(reply, &answer) // without it, the status alone decides
	switch {
	case answer.Status == nil, result.Outcome == Unknown:
	case strings.Contains(answer.Info, "no active devices"): // which comes with a status of 1
		return failed(result.RC, "Pushover has no active device to send to; open the Pushover app, sign in and allow its notifications")
	case *answer.Status == 1 && result.Outcome == Sent:
		result.Proof = Verified
	case result.RC == http.StatusTooManyRequests:
		result.Error = "Pushover's monthly quota of messages is used up; wait for next month, or buy more"
		result.RetryAfter = max(result.RetryAfter, time.Hour)
	case answer.Token != "":
		return failed(result.RC, "Pushover does not know the application token; copy the channel's token again from pushover.net/apps")
	case answer.User != "":
		return failed(result.RC, "Pushover does not know the user key, or it has no device; copy the channel's user again from the Pushover app")
	case result.Outcome == Sent:
		return failed(result.RC, "Pushover did not take the message; check the channel's settings")
	}
	return result
}

func (p *pushover) form(m Message) url.Values {
	// A link has a field of its own where it fits one.
	text := func(m Message) (message, link string) {
		if plain.IsWebLink(m.Link) && characters(m.Link) <= pushoverLinkLimit {
			return m.Body, m.Link
		}
		return m.details(), ""
	}
	m = m.fit(func(m Message) bool {
		message, _ := text(m)
		return characters(m.Title) <= pushoverTitleLimit && characters(message) <= pushoverMessageLimit
	})
	message, link := text(m)
	if strings.TrimSpace(message) == "" {
		message = m.Title // or it is refused
	}
	priority, _ := p.priority()
	form := url.Values{
		"token": {strings.TrimSpace(p.Token)}, "user": {strings.TrimSpace(p.User)},
		"title": {m.Title}, "message": {message}, "priority": {strconv.Itoa(priority)},
	}
	if link != "" {
		form.Set("url", link)
	}
	if priority == pushoverEmergency { // which must say how often, and for how long, it rings
		form.Set("retry", "60")
		form.Set("expire", "3000")
	}
	return form
}

package notifiers

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"apollobar/internal/plain"
)

// statusOriginTimeout is Cloudflare's form of 504.
const statusOriginTimeout = 524

// longestWait keeps a wild Retry-After from parking news for good.
const longestWait = 24 * time.Hour

// A secret of this length gives itself away even inside a longer word.
const tellingLength = 6

// complaint is the common ground of JSON error replies.
type complaint struct {
	Error       string      `json:"error"`
	Message     string      `json:"message"`
	Description string      `json:"description"`
	RetryAfter  json.Number `json:"retry_after"`
}

func (r request) judge(resp *http.Response, reply []byte) Result {
	status := resp.StatusCode
	if status/100 == 2 {
		return sent(status, Accepted)
	}
	var c complaint
	_ = json.Unmarshal(reply, &c) // plain text is as common
	words := cmp.Or(c.Error, c.Message, c.Description, strings.TrimSpace(string(reply)))
	if strings.HasPrefix(words, "<") || status/100 == 3 || r.revealedBy(words) {
		words = ""
	}
	name := strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status)))
	result := failed(status, "the server answered %s%s; %s", name, plain.Aside(words), r.cure(status))
	if mayHaveArrived(status) {
		result.Outcome = Unknown
	}
	result.RetryAfter = r.wait(resp.Header, c)
	return result
}

// wait is the longest that a refusal asks for.
func (r request) wait(header http.Header, c complaint) time.Duration {
	asked := func(unit time.Duration) time.Duration {
		return max(retryAfter(header.Get("Retry-After"), unit), retryAfter(c.RetryAfter.String(), unit))
	}
	if r.waitsInMilliseconds {
		// Reports differ on the unit, but this header is in seconds in every version of Discord's API.
		return max(asked(time.Millisecond), retryAfter(header.Get("X-RateLimit-Reset-After"), time.Second))
	}
	return asked(time.Second)
}

// mayHaveArrived includes the two redirects with which some receivers, such as
// Google Apps Script, answer a POST that they have acted on.
func mayHaveArrived(status int) bool {
	return slices.Contains([]int{http.StatusFound, http.StatusSeeOther, http.StatusGatewayTimeout, statusOriginTimeout}, status)
}

func (r request) cure(status int) string {
	switch {
	case status/100 == 3:
		return "redirects are not followed, so set the channel's url to the final address"
	case mayHaveArrived(status):
		return "check whether the message arrived"
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return "check the channel's " + r.credentials
	case status == http.StatusNotFound, status == http.StatusGone, status == http.StatusMethodNotAllowed:
		return "check the channel's url"
	case status == http.StatusTooManyRequests:
		return "wait, or send less through this channel"
	case status/100 == 5:
		return "if it goes on, check the server"
	}
	return "check that the channel's settings are what the server expects"
}

// retryAfter reads a number of units, or a date.
func retryAfter(value string, unit time.Duration) time.Duration {
	count, err := strconv.ParseFloat(value, 64)
	if err != nil {
		if date, err := http.ParseTime(value); err == nil {
			count = float64(time.Until(date)) / float64(unit)
		}
	}
	if count > 0 {
		return time.Duration(min(count*float64(unit), float64(longestWait)))
	}
	return 0
}

// revealedBy reports whether a reply repeats any word of the address, the
// headers or the secrets, as "Cannot POST /hook/abc" does.
func (r request) revealedBy(reply string) bool {
	password, _ := r.to.User.Password()
	login := r.to.User.Username() + ":" + password
	secrets := append([]string{
		r.to.Hostname(), r.to.Path, r.to.EscapedPath(), login, base64.StdEncoding.EncodeToString([]byte(login)),
	}, r.secrets...)
	for parameter := range strings.SplitSeq(r.to.RawQuery, "&") {
		secrets = append(secrets, parameter[strings.IndexByte(parameter, '=')+1:])
	}
	for _, fields := range []map[string][]string{r.header, r.to.Query()} {
		for _, values := range fields {
			secrets = append(secrets, values...)
		}
	}
	return repeats(reply, secrets...)
}

func repeats(reply string, secrets ...string) bool {
	reply = strings.ToLower(reply)
	replyWords := strings.FieldsFunc(reply, separatesWords)
	for word := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(secrets, " ")), separatesWords) {
		if slices.Contains(replyWords, word) || len(word) >= tellingLength && strings.Contains(reply, word) {
			return true
		}
	}
	return false
}

// separatesWords is true outside the alphabet of tokens and topics.
func separatesWords(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_", r)
}

package check

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestARateLimitIsWaitedOut(t *testing.T) {
	now := time.Date(2027, 1, 2, 3, 0, 0, 0, time.UTC)
	reset := strconv.FormatInt(now.Add(40*time.Minute).Unix(), 10)
	for _, c := range []struct {
		status                       int
		remaining, reset, retryAfter string
		want                         time.Duration
	}{
		{403, "0", reset, "", 40 * time.Minute},
		{429, "0", reset, "", 40 * time.Minute},
		{403, "12", reset, "60", time.Minute},
		{403, "0", "90", "", 90 * time.Second},
		{403, "0", "", "", time.Minute},
		{403, "12", reset, "", 0},
		{404, "0", reset, "", 0},
	} {
		s := newSite(t, reply(c.status, `{"message": "API rate limit exceeded"}`, "Date", now.Format(http.TimeFormat),
			"X-RateLimit-Remaining", c.remaining, "X-RateLimit-Reset", c.reset, "Retry-After", c.retryAfter))
		r := checkOnce(t, urlWatch(s.URL, "contains", "x"))
		if r.Failure == nil || r.Failure.RetryAfter != c.want || strings.Contains(asJSON(r), "check less often") != (c.want > 0) || c.want > 0 && strings.Contains(asJSON(r), "Cookie") {
			t.Errorf("%+v: got %s", c, asJSON(r))
		}
	}
}

package question

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
)

// NamesSecrets reports whether q must be Revealed before it is asked.
func (q Question) NamesSecrets() bool { return secret.In(q.URL()) || secret.In(q.List("headers")...) }

// Revealed is q with its secrets looked up. It is for a Visit alone.
func (q Question) Revealed(ctx context.Context, secrets *secret.Values) (Question, error) {
	address, err := secrets.URL(ctx, q.URL())
	if err != nil {
		return q, problem.From(err).WithKey("url")
	}
	headers, err := secrets.Header(ctx, q.headers())
	if err != nil {
		return q, problem.From(err).WithKey("headers")
	}
	q.Set("url", address)
	q.SetList("headers", setting.HeaderLines(headers))
	if mistake := CheckAddress("url", address); mistake != nil {
		mistake.Cause = "with its secrets filled in, " + mistake.Cause
		return q, mistake
	}
	return q, nil
}

// Sought is the text of all that q looks for in a document.
func (q Question) Sought() (all string) {
	for _, v := range q.Values {
		if !q.Source().Has(v.Key) {
			all += v.Text + " "
		}
	}
	for _, c := range q.clauses {
		all += c.text + " "
	}
	return all
}

// checkURL takes a reference for any part of an address, or for its start.
func checkURL(address string) *problem.Problem {
	sample := secret.Replace(address, "1")
	if strings.HasPrefix(address, "${") && sample != address && !strings.Contains(sample, "://") {
		sample = "https://" + sample
	}
	return CheckAddress("url", sample)
}

// withoutSecrets is u fit for a message, which may cut it in the middle of one.
func withoutSecrets(u *url.URL, secrets *secret.Values) *url.URL {
	if secrets == nil {
		return u
	}
	return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: secrets.Hide(u.Path), RawQuery: secrets.Hide(u.RawQuery)}
}

var (
	tokenName     = plain.Pattern(`(?i)auth(orization)?$|cookie|token|secret|passw|key$|sig(nature)?$`)
	tokenValue    = plain.Pattern(`\b(gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk-|sk_live_|tk_)[\w-]{16,}`)
	shellVariable = plain.Pattern(`\$\{?([A-Z_][A-Z0-9_]{2,})\b`)
)

// adviseOnSecrets never repeats what it takes for a token.
func adviseOnSecrets(q Question) []string {
	const shortestInAddress = 12 // ?key=boots is none
	u, err := url.Parse(secret.Replace(q.URL(), "1"))
	if err != nil {
		return nil
	}
	name := "NAME"
	if labels := strings.Split(u.Hostname(), "."); len(labels) > 1 && secret.CheckName(labels[len(labels)-2]) == nil && strings.Trim(u.Hostname(), "0123456789.") != "" {
		name = labels[len(labels)-2]
	}
	var advice []string
	look := func(where, text string, isCredential bool) {
		switch variable := shellVariable().FindStringSubmatch(text); {
		case variable != nil:
			advice = append(advice, fmt.Sprintf("%s names a shell variable, and would be sent as those very characters; write ${env:%s}, or better, store the value with `apollo-watch secret set %s` and write %s",
				where, variable[1], name, secret.Reference(name)))
		case isCredential || tokenValue().MatchString(text):
			advice = append(advice, fmt.Sprintf("%s seems to hold a token, which watches.yaml keeps as plain text; store it with `apollo-watch secret set %s`, and write %s in its place, within single quotes",
				where, name, secret.Reference(name)))
		}
	}

	password, _ := u.User.Password()
	inAddress := len(password) > 1
	for key, values := range u.Query() {
		inAddress = inAddress || tokenName().MatchString(key) && len(values[0]) >= shortestInAddress
	}
	look("the url", secret.Replace(q.URL(), ""), inAddress)
	for _, key := range slices.Sorted(maps.Keys(q.headers())) {
		switch value := q.headers().Get(key); {
		case secret.In(value):
		case key == "Authorization" && slices.Contains([]string{"bearer", "token", "basic"}, strings.ToLower(value)):
			advice = append(advice, "the Authorization header has no token; a shell drops ${secret:NAME} within double quotes, so use single ones")
		default:
			look("the header "+key, value, tokenName().MatchString(key))
		}
	}
	return advice
}

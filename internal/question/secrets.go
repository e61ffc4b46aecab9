package question

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/model"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
	"apollobar/internal/source/fetch"
)

// NamesSecrets reports whether q must be Revealed before it is asked.
func (q Question) NamesSecrets() bool {
	return secret.In(q.URL(), q.Get(bodyKey.Name)) || secret.In(q.List("headers")...)
}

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
	if typed := q.Get(bodyKey.Name); secret.In(typed) {
		body, err := secrets.Body(ctx, typed, fetch.BodyType(secret.Replace(typed, "1"), headers))
		if err != nil {
			return q, problem.From(err).WithKey(bodyKey.Name)
		}
		q.Set(bodyKey.Name, body)
	}
	q.Set("url", address)
	q.SetList("headers", setting.HeaderLines(headers))
	if mistake := CheckAddress("url", address); mistake != nil {
		mistake.Cause = "with its secrets filled in, " + mistake.Cause
		return q, mistake
	}
	return q, nil
}

// forModel is q with no secret in it.
func (p *input) forModel(q model.Question) model.Question {
	hidden := secret.Hidden(p.secrets, q)
	for i, item := range q.Items {
		hidden.Items[i].ID = p.secrets.Mask(item.ID, q.Words) // only its hash is used, and earlier releases stored that
	}
	return hidden
}

// checkURL takes a reference for any part of an address, or for its start.
func checkURL(address string) *problem.Problem {
	sample := secret.Replace(address, "1")
	if strings.HasPrefix(address, "${") && sample != address && !strings.Contains(sample, "://") {
		sample = "https://" + sample
	}
	return CheckAddress("url", sample)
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
	body := secret.Replace(q.Get(bodyKey.Name), plain.Hidden)
	look("the body", shellVariable().ReplaceAllString(body, ""), strings.Count(plain.Redact(body), plain.Hidden) > strings.Count(body, plain.Hidden))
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

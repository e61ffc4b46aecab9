package question

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
)

var (
	bodyKey = &setting.Key{
		Name: "body", Help: "`data` to POST: JSON, or a form such as a=1&b=2", Syntax: yamlfile.Code, Acts: true,
		Aliases: []string{"data", "payload", "post"}, Example: "city=Oslo&day=friday",
		Label: "Data to send", Blank: "None", Hint: "JSON, or a form such as city=Oslo&day=friday. It is sent with every check.", Rare: true,
	}
	methodKey = &setting.Key{
		Name: "method", Help: "the HTTP `method`, if not GET or, with a body, POST", Check: checkMethod, Acts: true, Example: "PUT",
		Label: "Method", Blank: "GET, or POST with data", Rare: true,
	}
	methods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "QUERY", "PROPFIND", "REPORT"}
)

func checkMethod(method string) *problem.Problem {
	if !slices.Contains(methods, strings.ToUpper(strings.TrimSpace(method))) {
		return problem.Of("method", "that is no HTTP method; write one of %s", strings.Join(methods, ", "))
	}
	return nil
}

func (q Question) method() string {
	usual := http.MethodGet
	if q.Get(bodyKey.Name) != "" {
		usual = http.MethodPost
	}
	return cmp.Or(strings.ToUpper(strings.TrimSpace(q.Get(methodKey.Name))), usual)
}

func adviseOnRequest(q Question) []string {
	advice := adviseOnSecrets(q)
	switch body := strings.TrimSpace(secret.Replace(q.Get(bodyKey.Name), "1")); {
	case strings.HasPrefix(body, "@"):
		return append(advice, "the body is sent as those very characters, and no file is read; write the data itself")
	case strings.IndexAny(body, "{[") == 0 && !json.Valid([]byte(body)) && q.headers().Get("Content-Type") == "":
		return append(advice, "the body is not valid JSON, so it is sent as a form; look for a stray comma or the wrong quotes")
	}
	return advice
}

func fitsRequest(q Question) *problem.Problem {
	switch method := q.method(); {
	case q.Rendered() && q.Get(bodyKey.Name) != "":
		return problem.Of(bodyKey.Name, "a browser opens a page without sending a body; leave out {render} or {body}")
	case q.Rendered() && method != http.MethodGet:
		return problem.Of(methodKey.Name, "a browser opens a page only with GET; leave out {render} or {method}")
	case method == http.MethodHead && q.Reads():
		return problem.Of(methodKey.Name, "HEAD gives no text to read; leave {method} out, or use {exists: true}")
	}
	return nil
}

package question

import (
	"strings"
	"testing"

	"apollobar/internal/files/setting"
)

func TestAdviceOnSecrets(t *testing.T) {
	const token = "s3cret-0123456789"
	const store = "store it with `apollo-watch secret set github`, and write ${secret:github}"
	for _, c := range [][3]string{
		{"?access_token=" + token, "", "the url seems to hold a token, which watches.yaml keeps as plain text; " + store},
		{"/ghp_" + token, "", store},
		{"", "Authorization: Bearer " + token, "the header Authorization seems"},
		{"", "X-Api-Key: " + token, store},
		{"", "Cookie: id=" + token, store},
		{"", "Authorization: Bearer $GH_TOKEN", "write ${env:GH_TOKEN}"},
		{"?key=${API_KEY}", "", "write ${env:API_KEY}"},
		{"", "Authorization: Bearer", "use single ones"},
		{"?key=${secret:GITHUB_TOKEN}", "Authorization: Bearer ${env:GH_TOKEN}", ""},
		{"?key=boots&$top=5&q=" + token, "Accept-Language: de", ""},
	} {
		q := Question{Values: setting.ValuesOf("url", "https://api.github.com"+c[0], "headers", c[1])}
		if got := strings.Join(q.Advice(), "\n"); !strings.Contains(got, c[2]) || (got == "") != (c[2] == "") || strings.Contains(got, token) {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestAdviceOnABody(t *testing.T) {
	for _, c := range [][3]string{
		{"@query.json", "", "no file is read"},
		{`{"a": 1,}`, "", "is sent as a form"},
		{`{"a": 1,}`, "Content-Type: application/json5", ""},
		{`{"a": ${env:N}}`, "", ""},
		{"a=1", "", ""},
	} {
		q := Question{Values: setting.ValuesOf("url", "https://a.example", "body", c[0], "headers", c[1])}
		if got := strings.Join(q.Advice(), "\n"); !strings.Contains(got, c[2]) || (got == "") != (c[2] == "") {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestAdviceOnAReferenceInACommand(t *testing.T) {
	q := Question{Values: setting.ValuesOf("run", `curl -f -H "X-Key: ${secret:github}" localhost`)}
	if got := strings.Join(q.Advice(), "\n"); !strings.Contains(got, "not filled in") {
		t.Errorf("got %q", got)
	}
}

func TestAReferenceMayStandAnywhereInAnAddress(t *testing.T) {
	for address, valid := range map[string]bool{
		"${secret:hook}": true, "${env:BASE}/a?b=c": true, "https://me:${secret:a}@${env:HOST}:${env:PORT}/${env:A}": true,
		"ftp://${env:HOST}": false, "example.com/${env:A}": false, "https://a.example/${env:A} b": false,
	} {
		if mistake := checkURL(address); (mistake == nil) != valid {
			t.Errorf("%s: got %v", address, mistake)
		}
	}
}

package plain

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		"a\tb\n\x1b[32mc:\\d\x1b[0m": "a\tb\nc:\\d",
		"caf\xe9":                    "caf\ufffd",
		"\x1b]0;title\x07x\x00\a":    "x",
		"a\r\nb\rc":                  "a\nb\nc",
		"\u202egnp.exe\u009b":        "gnp.exe",
	} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestShorten(t *testing.T) {
	for _, c := range []struct {
		in    string
		limit int
		want  string
	}{
		{"abcd", 4, "abcd"},
		{"abcde", 4, "abc…"},
		{"éééé", 4, "éééé"},
		{"ab🇸🇪cd", 4, "ab…"},
		{"abc", 0, ""},
	} {
		if got := Shorten(c.in, c.limit); got != c.want {
			t.Errorf("Shorten(%q, %d) = %q, want %q", c.in, c.limit, got, c.want)
		}
	}
}

func TestIsWebLink(t *testing.T) {
	for link, want := range map[string]bool{
		"https://a.example/x": true, "HTTP://a.example": true,
		"javascript:alert(1)": false, "file:///etc/passwd": false, "-a Terminal": false, "http:": false,
	} {
		if got := IsWebLink(link); got != want {
			t.Errorf("IsWebLink(%q) = %v", link, got)
		}
	}
}

func TestRedact(t *testing.T) {
	for in, want := range map[string]string{
		"https://me:pw@a.example/?q=1&api_key=abc&key=d":   "https://•••@a.example/?q=1&api_key=•••&key=•••",
		`curl -H 'Authorization: Bearer abc' -u me:pw x`:   `curl -H 'Authorization: •••' -u me:••• x`,
		`GH_TOKEN="a b" gh --password x -H "X-Api-Key: y"`: `GH_TOKEN=••• gh --password ••• -H "X-Api-Key: •••"`,
		"http://me:a'b@a.example http://me:a/b@a.example":  "http://•••@a.example http://•••@a.example",
		"http://a.example/#access_token=abc&key=d":         "http://a.example/#access_token=•••&key=•••",
		"http://a.example:8080/@me":                        "http://a.example:8080/@me",
		"unexpected token: fi; mail me@a.example":          "unexpected token: fi; mail me@a.example",
	} {
		if got := Redact(in); got != want {
			t.Errorf("Redact(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestRedactAPasswordThatOnlyItsPlaceGivesAway(t *testing.T) {
	for _, want := range []string{
		"curl -sSu me:••• x", "curl x --proxy-user me:•••", "curl -b ••• x", "curl --cookie ••• x", "curl -d pw=••• x",
		`curl -H "X-Auth: •••" x`, "http -a me:••• x", "mysql -u root -p••• -e x", "sshpass -p ••• ssh -p 22 nas",
		"redis-cli -h db -a ••• get x", "smbclient -U me%••• //nas/s", "PGPASS=••• psql", "export DB_PASS=•••", "<password>•••</password>",
	} {
		if got := Redact(strings.ReplaceAll(want, Hidden, "a=b")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Redact(`curl -u "me:a b" x`); got != `curl -u "me:•••" x` {
		t.Errorf("got %q", got)
	}
	for _, kept := range []string{
		"rsync -a nas:photos .", "curl x | rsync -au nas:a .", "mkdir -p out", "mysql -p db", "mysql --port=1 -P2", "curl -b jar.txt x", "pass=3 fail=0 PWD=/tmp",
	} {
		if got := Redact(kept); got != kept {
			t.Errorf("got %q, want %q", got, kept)
		}
	}
}

func TestRedactWhatAProgramPrints(t *testing.T) {
	for in, want := range map[string]string{
		"token: abc":                           "token: •••",
		"password = correct horse":             "password = •••",
		`{"api_key": "a\"b c", "id": 1}`:       `{"api_key": •••, "id": 1}`,
		`{"user":"me","clientSecret":1234}`:    `{"user":"me","clientSecret":•••}`,
		`{"log": "{\"token\": \"abc\"}"}`:      `{"log": "{\"token\": •••}"}`,
		`{'password' => 'a b', 'n' => 1}`:      `{'password' => •••, 'n' => 1}`,
		`{"Authorization": "Basic YTpi"}`:      `{"Authorization": •••}`,
		"  - DB_PASSWORD:\tabc\nuser: me":      "  - DB_PASSWORD:\t•••\nuser: me",
		"12:00 INFO new API key: abc":          "12:00 INFO new API key: •••",
		"[auth] private_key := abc":            "[auth] private_key := •••",
		"Password:\nSorry, try again":          "Password:\nSorry, try again",
		"tokenizer.go:12: undefined: x":        "tokenizer.go:12: undefined: x",
		"token::parse failed if token == last": "token::parse failed if token == last",
		"write ${secret:github} there":         "write ${secret:github} there",
		"tokens: 512, tokenizer: bpe":          "tokens: 512, tokenizer: bpe",
	} {
		if got := RedactOutput(in); got != want {
			t.Errorf("RedactOutput(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestJSONMeansTheSameAndControlsNoTerminal(t *testing.T) {
	const text = "é\u009b31m\u202egnp\u2066\x7f\\u009b\n"
	raw, _ := json.MarshalIndent([]string{text}, "", "\t")
	safe := JSON(raw)
	var read []string
	if err := json.Unmarshal(safe, &read); err != nil || read[0] != text || Text(string(safe)) != string(safe) {
		t.Errorf("got %q, which reads as %q: %v", safe, read, err)
	}
}

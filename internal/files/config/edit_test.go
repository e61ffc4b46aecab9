package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"apollobar/internal/problem"
)

// edited opens a file that holds text, makes a change, and returns what the file then holds.
func edited(t *testing.T, text string, change func(*Editor) error) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	ed, err := Edit(path)
	if err != nil {
		t.Fatal(err)
	}
	if err = change(ed); err == nil {
		err = ed.Save()
	}
	ed.Close(t.Context())
	after, _ := os.ReadFile(path)
	return string(after), err
}

// put fills in the form of a channel, which it adds if typ is given, or of the model.
// Each answer is "key=text", or "key" to forget a secret. The other fields are left as shown.
func put(t *testing.T, name, typ string, typed ...string) func(*Editor) error {
	return func(ed *Editor) (err error) {
		entry := ed.ModelEntry()
		if channel, _ := ed.Channel(name); name != "" {
			entry = channel.Entry()
		}
		if typ != "" {
			if entry, err = ed.NewEntry(name, typ); err != nil {
				return err
			}
		}
		answers := map[string]Answer{}
		for _, field := range entry.Fields() {
			answers[field.Name] = Answer{Text: entry.Shown(field)}
		}
		for _, answer := range typed {
			key, text, given := strings.Cut(answer, "=")
			answers[key] = Answer{Text: text, Forget: !given}
		}
		revised, _, err := entry.Revised(t.Context(), answers)
		if err != nil {
			return err
		}
		return ed.Put(t.Context(), entry, revised)
	}
}

func remove(name string) func(*Editor) error {
	return func(ed *Editor) error {
		channel, _ := ed.Channel(name)
		return ed.Remove(channel.Entry(), "")
	}
}

func role(role Role, name string, on bool) func(*Editor) error {
	return func(ed *Editor) error { return ed.SetRole(role, name, on) }
}

func TestEditsKeepEveryOtherByte(t *testing.T) {
	const phone = `phone: {type: imessage, to: "+15555550123"}`
	add := put(t, " Phone ", "imessage", "to=+15555550123")
	for _, c := range []struct {
		before string
		change func(*Editor) error
		after  string
	}{
		{"", add, "channels:\n  " + phone + "\n"},
		{starter, add, starter + "channels:\n  " + phone + "\n"},
		{"---\n# mine", add, "---\n# mine\nchannels:\n  " + phone + "\n"},
		{"\ufeffnotify: a  # x\r\n\r\n# end\r\n", add, "\ufeffnotify: a  # x\r\nchannels:\r\n  " + phone + "\r\n\r\n# end\r\n"},
		{"channels:  # none\nbrowser: x", add, "channels:  # none\n  " + phone + "\nbrowser: x"},
		{"channels:\n    a:\n        type: nope\n# z\ncolor: red\n", add, "channels:\n    a:\n        type: nope\n    " + phone + "\n# z\ncolor: red\n"},
		{"channels: {}\n", add, "channels: {" + phone + "}\n"},
		{`{"notify": ["a"]}`, add, `{"notify": ["a"], channels: {` + phone + "}}"},

		{
			"channels:\n  t:\n    type: things\n    list: A  # why\n    when: today\n    timeout: 5\n", put(t, "t", "", "list=B #1", "when=", "tags=x, y z"),
			"channels:\n  t:\n    type: things\n    list: \"B #1\"  # why\n    timeout: 5\n    tags: [x, \"y z\"]\n",
		},
		{"channels:\n  things:\n", put(t, "things", "", "list=A"), "channels:\n  things:\n    list: A\n"},
		{"channels:\n  t: {type: things, list: 'A'}\n", put(t, "t", ""), "channels:\n  t: {type: things, list: 'A'}\n"},
		{"channels:\n  phone: {type: imessage, to: 5}  # me\n", put(t, "phone", "", "to=+15555550123"), "channels:\n  " + phone + "  # me\n"},
		{
			"channels:\n  t: {type: things}\nchannels:\n  u: {type: things}\n", put(t, "t", "", "list=A"),
			"channels:\n  t: {type: things, list: A}\nchannels:\n  u: {type: things}\n",
		},
		{"# a\n", put(t, "", "", "url=http://localhost/v1", "name=m", "context=8192"), "# a\nmodel: {url: \"http://localhost/v1\", name: m, context: 8192}\n"},
		{"model:\n  url: http://localhost\n  name: m\n  context: 4096\n", put(t, "", "", "timeout=90 seconds"), "model:\n  url: http://localhost\n  name: m\n  context: 4096\n  timeout: \"90 seconds\"\n"},

		{"# a\n", role(Notify, "things", true), "# a\nnotify: [native, things]\n"},
		{"notify:\n- a\n- b\nfallback: b  # c\n", role(Notify, "a", false), "notify:\n- b\nfallback: b  # c\n"},
		{"notify: # who\r\n  - a # mine\r\n  # - b\r\n", role(Notify, "things", true), "notify: # who\r\n  - a # mine\r\n  - things\r\n  # - b\r\n"},
		{"fallback:\n  - a", role(Fallback, "a", false), "fallback: []"},
		{"fallback: b  # c\n", role(Fallback, "b", false), "fallback: []  # c\n"},
		{"notify: b\n", role(Notify, "b", true), "notify: b\n"},

		{"notify: [phone]\nfallback: [things, phone]\nchannels:\n  # mine\n  " + phone + "\n", remove("phone"), "notify: [native]\nfallback: [things]\nchannels:\n  # mine\n"},
		{"model: {run: llm}\n", func(ed *Editor) error { return ed.Remove(ed.ModelEntry(), "") }, starter},
		{"notify: things\nchannels: {things: {list: A}, " + phone + "}", remove("things"), "notify: things\nchannels: {" + phone + "}"},
	} {
		if got, err := edited(t, c.before, c.change); err != nil || got != c.after {
			t.Errorf("%q\nbecame %q, %v\nwant   %q", c.before, got, err, c.after)
		}
	}
}

func TestEditsThatAreRefused(t *testing.T) {
	const file = `channels:
  log: {type: command, run: cat}
  push: {type: ntfy, url: "https://me:s3cret@localhost/t"}
  chat: {type: telegram, token: "${secret:t}", chat: "1"}
model: {run: llm}
`
	for want, change := range map[string]func(*Editor) error{
		"log; choose another":    put(t, "LOG", "things"),
		"native; choose another": put(t, "native", "things"),
		"cannot be a channel's":  put(t, "a: b", "things"),
		"such as phone":          put(t, "..", "things"),
		"only in config.yaml":    put(t, "log", "", "run=evil"),
		"is set up only":         put(t, "new", "command", "run=evil"),
		"change it there":        put(t, "", "", "url=http://localhost", "name=m"),
		"url names a secret":     put(t, "new", "ntfy", "url=http://localhost/${secret:t}"),
		"token names a secret":   put(t, "new", "ntfy", "url=http://localhost/t", "token=${ Env :HOME"),
		"headers names a secret": put(t, "new", "webhook", "url=http://localhost", "headers=A: ${env:HOME}"),
		"stands for a secret":    put(t, "push", "", "url=https://•••@elsewhere.example/t"),
		"for another server":     put(t, "chat", "", "url=http://localhost"),
		"on one line":            put(t, "new", "things", "list=a\nbrowser: evil"),
		"limit of 2800":          put(t, "new", "things", "list="+strings.Repeat("x", 2801)),
		"header 1":               put(t, "new", "webhook", "url=http://localhost", "headers=s3cret"),
		"country code":           put(t, "new", "imessage", "to=555"),
		"nobody would be told":   role(Notify, "native", false),
	} {
		got, err := edited(t, file, change)
		if err == nil || got != file || !strings.Contains(err.Error(), want) || problem.From(err).Cure == "" || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("got %v, want %q; the file is %q", err, want, got)
		}
	}
	for _, file := range []string{"channels:\n- a\n", "channels: [a", "{notify: a"} {
		if got, err := edited(t, file, put(t, "t", "things")); err == nil || got != file || !strings.Contains(err.Error(), "by hand") {
			t.Errorf("%q became %q, %v", file, got, err)
		}
	}
}

func TestSecretsStayWithTheirServer(t *testing.T) {
	const mail = `channels: {m: {type: email, to: a@example.com, server: "one.example:587", password: s3cret, user: "${env:USER}"}}`
	const push = `channels: {m: {type: ntfy, url: "https://one.example/t", token: "${secret:t}"}}`
	for _, c := range []struct {
		file, answer string
		kept         bool
	}{
		{mail, "to=b@example.com", true},
		{mail, "server=two.example:587", false},
		{mail, "server=one.example:25", false},
		{push, "url=https://ONE.example/other", true},
		{push, "url=https://two.example/t", false},
		{push, "url=https://one.example@two.example/t", false},
		{push, "url=https://one.example:8443/t", false},
		{push, "url=http://one.example/t", false},
		{push, "token", false},
	} {
		got, err := edited(t, c.file, put(t, "m", "", c.answer))
		if kept := strings.Contains(got, "s3cret") || strings.Contains(got, "${"); err != nil || kept != c.kept {
			t.Errorf("%s gave %s, %v", c.answer, got, err)
		}
	}
}

// Whatever is typed is saved as that text or refused, and nothing else changes.
func FuzzTypedText(f *testing.F) {
	for _, text := range []string{`a}, run: evil, x: {`, `" #'`, "no", "- x", "é\u2028", `\`, "*a", "“x”"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, before := range []string{"channels: {t: {type: things}}", "channels:\n  t:\n    type: things\n    list: old  # c\n"} {
			after, err := edited(t, before, put(t, "t", "", "list="+text))
			c := parse(after)
			channel, broken := c.Channel("t")
			if broken != nil || c.Problems != nil || summary(c) != "t" || !slices.Equal(c.Notify, Default().Notify) {
				t.Fatalf("%q spoiled the file: %s", text, after)
			}
			if got := channel.Entry().Values["list"]; err == nil && got != string([]rune(strings.TrimSpace(text))) {
				t.Errorf("%q was saved as %q", text, got)
			}
		}
	})
}

package config

import (
	"strings"
	"testing"
)

type editCase struct {
	before string
	change func(*Editor) error
	after  string
}

func wantEdits(t *testing.T, cases []editCase) {
	t.Helper()
	for _, c := range cases {
		if got, err := edited(t, c.before, c.change); err != nil || got != c.after {
			t.Errorf("%q\nbecame %q, %v\nwant   %q", c.before, got, err, c.after)
		}
	}
}

func TestMendingKeepsTheGoodValues(t *testing.T) {
	const head = "channels:\n  p:\n"
	const good = "    type: ntfy\n    # mine\n    url: http://localhost/t\n    token: tk_1  # renew\n    timeout: 5s\n"
	save := put(t, "p", "")
	wantEdits(t, []editCase{
		{head + good + "    priorty: high  # loud\n", save, head + good + "    priority: high  # loud\n"},
		{head + strings.Replace(good, "token", "tokn", 1), save, head + good},
		{head + strings.Replace(good, "url", "ulr", 1), save, head + good},
		{head + strings.Replace(good, "type", "tpye", 1), save, head + good},
		{head + strings.Replace(good, "ntfy", "nfty", 1), save, head + good},
		{head + good + "    colour: red  # why\n", save, head + good + "    # why\n"},
		{"channels: {p: {type: things, list: A, list: B}}", save, "channels: {p: {type: things, list: A}}"},
		{head + good + "    priority: loud\n", put(t, "p", "", "priority=max"), head + good + "    priority: max\n"},
		{
			head + strings.Replace(good, "token: ", "token:", 1), save,
			"channels:\n  # mine\n  # renew\n  p: {type: ntfy, url: \"http://localhost/t\", token: tk_1, timeout: 5s}\n",
		},
		{"channels: {p: {type: things, lst: A, timeout: soon}}", save, "channels: {p: {type: things, list: A}}"},
		{
			"model:\n  url: http://localhost\n  nane: m  # small\n  key: sk-1\n  context: lots\n", put(t, "", ""),
			"model:\n  url: http://localhost\n  name: m  # small\n  key: sk-1\n",
		},
	})
}

func TestABrokenEntrySaysWhatASaveTakesOut(t *testing.T) {
	channel, err := parse("channels:\n  p:\n    type: ntfy\n    tokn: a\n    colour: red\n    Bearer 4f9a\n").Channel("p")
	if got := strings.Join(channel.Entry().Unread(), ", "); err == nil || channel.Notifier != nil || got != "“colour”, a line that cannot be read" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAChangedKeyKeepsItsComments(t *testing.T) {
	const hook = "channels:\n  h:\n    type: webhook\n    url: http://localhost\n"
	const push = "channels:\n  p:\n    type: ntfy\n    url: http://localhost/t\n"
	const headers = "    headers:  # for the gate\n      # ask Ann\n      X-Key: 'a #1'  # yearly\n      X-Old: b  # going\n"
	wantEdits(t, []editCase{
		{
			hook + headers, put(t, "h", "", "headers=x-key: new\nX-New: c"),
			hook + "    headers:  # for the gate\n      # ask Ann\n      X-Key: \"new\"  # yearly\n      # going\n      X-New: \"c\"\n",
		},
		{hook + headers, put(t, "h", "", "headers"), hook + "    # for the gate\n    # ask Ann\n    # yearly\n    # going\n"},
		{hook + "    headers:\n      - 'X-Key: a'  # yearly\n", put(t, "h", "", "headers=X-Key: b"), hook + "    # yearly\n    headers: {X-Key: b}\n"},
		{push + "    priority: high  # it's loud\n", put(t, "p", "", "priority="), push + "    # it's loud\n"},
		{strings.ReplaceAll(push+"    priority: high  # loud\n", "\n", "\r\n"), put(t, "p", "", "priority="), strings.ReplaceAll(push+"    # loud\n", "\n", "\r\n")},
		{"channels:\n  t:\n    type: things\n    list: |\n      # A\n", put(t, "t", "", "list=B"), "channels:\n  t:\n    type: things\n    list: B\n"},
		{"notify: [\n  a,  # mine\n  b,\n]\n", role(Notify, "b", false), "# mine\nnotify: [a]\n"},
	})
}

func TestRename(t *testing.T) {
	rename := func(from, to string) func(*Editor) error {
		return func(ed *Editor) error { return ed.Rename(from, to) }
	}
	wantEdits(t, []editCase{
		{
			"notify:  # not log\n  - log2\n  - Log  # mine\nfallback: [\"log\", native]\nchannels:\n  Log:  # all of it\n    type: command\n    run: cat\n", rename("log", "Ann’s  Mac"),
			"notify:  # not log\n  - log2\n  - \"anns mac\"  # mine\nfallback: [\"anns mac\", native]\nchannels:\n  \"anns mac\":  # all of it\n    type: command\n    run: cat\n",
		},
		{"notify: things\nchannels: {things: {list: A}}", rename("things", "todo"), "notify: todo\nchannels: {todo: {list: A, type: things}}"},
		{"notify: [a, b]\nchannels: {a: {type: things}}", rename("a", "b"), "notify: [b]\nchannels: {b: {type: things}}"},
	})
	const two = "channels: {a: {type: things}, b: {type: things}}"
	for _, name := range []string{"B", "native", "a: b", ""} {
		if got, err := edited(t, two, rename("a", name)); err == nil || got != two {
			t.Errorf("renamed to %q: %s, %v", name, got, err)
		}
	}
}

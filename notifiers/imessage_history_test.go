package notifiers

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// messagesApp holds a real chat.db open in WAL mode, as Messages does, so that
// new rows are in the log and not in the database file.
type messagesApp struct {
	machine
	path string
	run  func(sql string)
}

func startMessages(t *testing.T) messagesApp {
	sqlite := need(t, "sqlite3")
	m := newMachine(t)
	path := filepath.Join(m.dir, "Library", "Messages", "chat.db")
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	m.install("sqlite3", fmt.Sprintf(`'%s' "$@"; rc=$?; echo >> "$HOME/queries"; exit $rc`, sqlite))

	app := exec.Command(sqlite, "-init", os.DevNull, "-bail", path)
	in, err := app.StdinPipe()
	must(t, err)
	out, err := app.StdoutPipe()
	must(t, err)
	background(t, app)
	answers := bufio.NewScanner(out)
	run := func(sql string) {
		fmt.Fprintf(in, "%s;\nSELECT 'done';\n", sql)
		for answers.Scan() {
			if answers.Text() == "done" {
				return
			}
		}
		t.Errorf("sqlite3 refused %s", sql)
	}
	run(`PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
		CREATE TABLE handle (ROWID INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL);
		CREATE TABLE message (ROWID INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT, attributedBody BLOB,
			handle_id INTEGER DEFAULT 0, date INTEGER, is_from_me INTEGER, is_sent INTEGER, error INTEGER);
		INSERT INTO handle (id) VALUES ('` + recipient + `'), ('+15555550199'), ('me@example.com')`)
	return messagesApp{m, path, run}
}

// A row's zero value is an outgoing message to the recipient, written just now and not yet sent.
type row struct {
	text               string
	archived, incoming bool
	handle, sent, err  int
	age                time.Duration
}

func (r row) insert() string {
	text, blob := fmt.Sprintf("CAST(x'%x' AS TEXT)", r.text), "NULL"
	if r.archived {
		length := fmt.Sprintf("%02x", len(r.text))
		if len(r.text) > 127 {
			length = fmt.Sprintf("81%02x%02x", len(r.text)%256, len(r.text)/256)
		}
		text, blob = "NULL", fmt.Sprintf("x'%x%s%x8684'", "\x04\x0bstreamtypedNSObject\x00NSString\x01\x94\x84\x01+", length, r.text)
	}
	date := time.Now().Add(-r.age).Sub(time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC))
	return fmt.Sprintf("INSERT INTO message VALUES (NULL, %s, %s, %d, %d, %t, %d, %d)",
		text, blob, max(r.handle, 1), date, !r.incoming, r.sent, r.err)
}

// onSend makes osascript succeed, after writing rows.
func (app messagesApp) onSend(rows ...row) {
	script := []string{osascriptArguments}
	for _, r := range rows {
		script = append(script, fmt.Sprintf(`'%s' -init /dev/null -cmd '.timeout 5000' '%s' "%s" || exit 9`, installed["sqlite3"], app.path, r.insert()))
	}
	app.install("osascript", lines(script...))
}

func (app messagesApp) looks() int { return strings.Count(app.read("queries"), "\n") - 1 }

// untilLooked ends once the first look is surely over.
func (app messagesApp) untilLooked() context.Context {
	return endingOnce(app.t, func() bool { return app.looks() >= 2 })
}

var (
	verified    = Result{Outcome: Sent, Proof: Verified}
	accepted    = Result{Outcome: Sent, Proof: Accepted}
	undelivered = Result{Outcome: Failed, Error: "(error 22)"}
)

func TestIMessageFindsItsRow(t *testing.T) {
	const short = `It's "here"'); DROP TABLE message; --`
	long := strings.Repeat("é🎉\n", 60) + "end"
	for name, test := range map[string]struct {
		rows []row
		want Result
	}{
		"sent":                {[]row{{text: short, sent: 1}}, verified},
		"sent, archived":      {[]row{{text: short, archived: true, sent: 1}}, verified},
		"sent, long archived": {[]row{{text: long, archived: true, sent: 1}}, verified},
		"error":               {[]row{{text: short, err: 22}}, undelivered},
		"error, archived":     {[]row{{text: long, archived: true, sent: 1, err: 22}}, undelivered},
		"still sending":       {[]row{{text: short}}, accepted},
		"twin failed":         {[]row{{text: short, err: 22}, {text: short, sent: 1}}, verified},
		"twin still sending":  {[]row{{text: short, err: 22}, {text: short}}, accepted},
	} {
		t.Run(name, func(t *testing.T) {
			app := startMessages(t)
			app.onSend(test.rows...)
			expect(t, (&imessage{To: recipient}).Send(app.untilLooked(), Message{Title: test.rows[0].text}), test.want)
		})
	}
}

func TestIMessageIgnoresOtherRows(t *testing.T) {
	const text = "Tickets on sale?"
	for name, end := range map[string]row{"failed": {err: 22}, "sent": {sent: 1}} {
		t.Run(name, func(t *testing.T) {
			app := startMessages(t)
			others := []row{
				{text: text}, // from before the send
				{text: "dinner?"},
				{text: ""},
				{text: text + RepeatLabel},
				{text: text + RepeatLabel, archived: true},
				{text: "Re: " + text, archived: true},
				{text: text, handle: 2},
				{text: text, incoming: true},
				{text: text, age: 24 * time.Hour},
			}
			for i := range others {
				others[i].sent, others[i].err = end.sent, end.err
			}
			app.run(others[0].insert())
			app.onSend(others[1:]...)
			expect(t, (&imessage{To: recipient}).Send(app.untilLooked(), Message{Title: text}), accepted)
		})
	}
}

func TestIMessageWaitsForTheVerdict(t *testing.T) {
	for name, test := range map[string]struct {
		first row
		later string
		want  Result
	}{
		"fails late":                 {row{text: "hi", handle: 3}, "UPDATE message SET error = 22", undelivered},
		"own row after a twin's end": {row{text: "hi", handle: 3, err: 22}, row{text: "hi", handle: 3, sent: 1}.insert(), verified},
	} {
		t.Run(name, func(t *testing.T) {
			app := startMessages(t)
			app.onSend(test.first)
			results := make(chan Result)
			go func() { results <- (&imessage{To: "Me@Example.com"}).Send(t.Context(), Message{Title: "hi"}) }()
			eventually(t, "the first look", func() bool { return app.looks() >= 1 })
			app.run(test.later)
			expect(t, <-results, test.want)
		})
	}
}

func TestIMessageNeedsNoDatabase(t *testing.T) {
	for name, script := range map[string]string{
		"no Full Disk Access": `echo 'Error: unable to open database "chat.db": authorization denied' >&2; exit 23`,
		"hangs at once":       `/bin/sleep 60`,
		"hangs in the look":   `[[ $* = *JOIN* ]] && /bin/sleep 60; echo 0`,
		"another schema":      `[[ $* = *JOIN* ]] && { echo "Error: no such column" >&2; exit 1; }; echo 0`,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.install("sqlite3", script)
			m.install("osascript", "true")
			ctx, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
			defer cancel()
			expect(t, (&imessage{To: recipient}).Send(ctx, news()), accepted)
		})
	}
}

func TestChatHistoryIsOnlyRead(t *testing.T) {
	app := startMessages(t)
	history, err := openChatHistory(t.Context())
	must(t, err)
	if _, err := history.query(t.Context(), "DELETE FROM handle"); err == nil {
		t.Error("the database can be written")
	}
	must(t, os.RemoveAll(filepath.Dir(app.path)))
	must(t, os.Mkdir(filepath.Dir(app.path), 0o700))
	if _, err := openChatHistory(t.Context()); err == nil {
		t.Error("opened a database that is not there")
	}
	if _, err := os.Stat(app.path); err == nil {
		t.Error("created a database")
	}
}

func TestExamineIMessage(t *testing.T) {
	check := func(i int, ok, optional bool, text string) {
		t.Helper()
		got := Examine(t.Context(), &imessage{To: recipient})[i]
		if got.OK != ok || got.Optional != optional || !strings.Contains(got.Text, text) {
			t.Errorf("got %+v, want OK %t, Optional %t and %q", got, ok, optional, text)
		}
	}
	m := newMachine(t)
	check(0, false, false, "needs macOS")
	check(1, false, true, "sqlite3 is not on PATH")
	m.install("sqlite3", "exit 23")
	check(1, false, true, "Privacy & Security > Full Disk Access")
	startMessages(t)
	check(1, true, true, "verified")
}

// Messages leaves no -wal file when it closes its database, and Apple's sqlite3 then cannot open that read-only.
func TestAClosedDatabaseIsRead(t *testing.T) {
	sqlite := need(t, "sqlite3")
	m := newMachine(t)
	path := filepath.Join(m.dir, "Library", "Messages", "chat.db")
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, exec.Command(sqlite, "-init", os.DevNull, path, "PRAGMA journal_mode = WAL; CREATE TABLE message (text); INSERT INTO message VALUES ('old')").Run())
	for _, sidecar := range []string{"-wal", "-shm"} {
		must(t, os.RemoveAll(path+sidecar))
	}
	m.install("sqlite3", fmt.Sprintf(`[[ -e $HOME/Library/Messages/chat.db-wal || $* = *immutable=1* ]] && exec '%s' "$@"
		echo 'Error: in prepare, unable to open database file (14)' >&2; exit 1`, sqlite))
	if history, err := openChatHistory(t.Context()); err != nil || history.lastRow != 1 {
		t.Errorf("got %+v, %v", history, err)
	}

	m.install("sqlite3", "exit 1")
	if got := examineChatHistory(t.Context()); got.OK || strings.Contains(got.Text, "Privacy & Security") {
		t.Errorf("a file that we may read is blamed on a permission: %+v", got)
	}
}

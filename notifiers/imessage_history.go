package notifiers

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"apollobar/internal/system/clock"
	"apollobar/internal/system/process"
)

const (
	queryTimeout = 2 * time.Second
	// followFor is how long Messages gets to say what became of a message.
	followFor   = 8 * time.Second
	followEvery = 250 * time.Millisecond
	// An error must stand for this many looks: it may be that of a twin, sent
	// at the same moment, whose row came first.
	looksAtError = 4
	// clockSlack allows for a clock that is set back during a send.
	clockSlack = time.Minute
	// appleEpoch is the start of 2001, from which Messages counts nanoseconds.
	appleEpoch = 978307200
)

// chatHistory reads Messages' database, from the moment at which it was opened.
type chatHistory struct {
	path    string
	lastRow int64
	opened  time.Time
}

// sendStatus is what the database says of a message. The zero value is "nothing yet".
type sendStatus struct {
	sent      bool
	errorCode int
}

func openChatHistory(ctx context.Context) (chatHistory, error) {
	dir, err := os.UserHomeDir()
	if err != nil {
		return chatHistory{}, err
	}
	if deadline, ok := ctx.Deadline(); ok {
		// Most of the time is for the send itself.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/4)
		defer cancel()
	}
	h := chatHistory{path: filepath.Join(dir, "Library", "Messages", "chat.db"), opened: time.Now()}
	out, err := h.query(ctx, "SELECT ifnull(max(ROWID), 0) FROM message")
	if err != nil {
		return h, err
	}
	h.lastRow, err = strconv.ParseInt(out, 10, 64)
	return h, err
}

// follow waits for the status of text. Running out of time is no news of it.
func (h chatHistory) follow(ctx context.Context, to, text string) sendStatus {
	ctx, cancel := context.WithTimeout(ctx, followFor)
	defer cancel()
	var latest sendStatus
	for errorsSeen := 0; ; {
		if f, err := h.look(ctx, to, text); err == nil {
			latest = f
		}
		if latest.errorCode != 0 {
			errorsSeen++
		}
		if latest.sent || errorsSeen == looksAtError || !clock.Sleep(ctx, followEvery) {
			return latest
		}
	}
}

// look considers only new, outgoing rows with this recipient and exactly this
// text. The date keeps out old messages that iCloud is only now bringing in.
// Values go in as hex, so none is ever SQL.
func (h chatHistory) look(ctx context.Context, to, text string) (sendStatus, error) {
	out, err := h.query(ctx, fmt.Sprintf(`
		SELECT ifnull(max(m.is_sent = 1 AND m.error = 0), 0), ifnull(min(m.error <> 0) * max(m.error), 0)
		FROM message m JOIN handle h ON h.ROWID = m.handle_id
		WHERE m.ROWID > %d AND m.is_from_me = 1 AND ifnull(m.date, 0) NOT BETWEEN 1 AND %d
		AND lower(h.id) = lower(CAST(x'%x' AS TEXT))
		AND (m.text = CAST(x'%x' AS TEXT) OR instr(m.attributedBody, x'%x'))`,
		h.lastRow, h.opened.Add(-clockSlack).Sub(time.Unix(appleEpoch, 0)), to, text, archived(text)))
	if err != nil {
		return sendStatus{}, err
	}
	var f sendStatus
	_, err = fmt.Sscanf(out, "%t %d", &f.sent, &f.errorCode)
	return f, err
}

// archived is text as it stands in the typedstream of attributedBody, which is
// often a row's only copy. The length before it rules out a longer text.
func archived(text string) []byte {
	const stringTag, twoByteLength = '+', 0x81
	if len(text) < 0x80 {
		return append([]byte{stringTag, byte(len(text))}, text...)
	}
	return append(binary.LittleEndian.AppendUint16([]byte{stringTag, twoByteLength}, uint16(len(text))), text...)
}

// query opens the database read-only, and without the person's ~/.sqliterc.
func (h chatHistory) query(ctx context.Context, sql string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	out, err := process.Command(ctx, "sqlite3", "-readonly", "-batch", "-init", os.DevNull,
		"-cmd", ".timeout 1000", "-separator", " ", h.address(), strings.TrimSpace(sql)).Output()
	return strings.TrimSpace(string(out)), err
}

// address calls the database immutable only while it has no log. Apple's sqlite3 cannot
// otherwise open it then, and with a log that would hide the newest rows.
func (h chatHistory) address() string {
	if _, err := os.Stat(h.path + "-wal"); errors.Is(err, fs.ErrNotExist) {
		return (&url.URL{Scheme: "file", Path: h.path, RawQuery: "immutable=1"}).String()
	}
	return h.path
}

// isOpenToUs tells a missing permission from any other reason why sqlite3 fails.
func (h chatHistory) isOpenToUs() bool {
	file, err := os.Open(h.path)
	return err == nil && file.Close() == nil
}

func examineChatHistory(ctx context.Context) Finding {
	const consequence = ", so an iMessage that Messages takes and then fails to send goes unnoticed; "
	finding := Finding{Subject: "Full Disk Access", Optional: true}
	switch history, err := openChatHistory(ctx); {
	case err == nil:
		finding.OK, finding.Text = true, "Messages' database can be read, so sends are verified"
	case errors.Is(err, exec.ErrNotFound):
		finding.Text = "sqlite3 is not on PATH" + consequence + "add /usr/bin to PATH"
	case history.isOpenToUs():
		finding.Text = "sqlite3 cannot read Messages' database, although Apollo Bar may" + consequence + "open Messages, and look again"
	default:
		finding.Text = "Messages' database cannot be read from here" + consequence +
			"turn on System Settings > Privacy & Security > Full Disk Access > Apollo Bar"
	}
	return finding
}

package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"apollobar/internal/check/body"
	"apollobar/internal/check/fetch"
)

// maxMessage leaves room for JSON's escapes in the largest page.
const maxMessage = 4 * body.Limit

var errHungUp = errors.New("the browser hung up")

// pipe carries DevTools messages, which are JSON ended by a zero byte. Only close
// may be called from another goroutine.
type pipe struct {
	in, out *os.File
	reader  *bufio.Reader
	// partial is the start of a message whose reading ran into a deadline.
	partial []byte
	lastID  int
	// session is the tab that commands go to, once there is one.
	session string
	// onEvent is called while waiting. Its error ends the wait.
	onEvent func(method string, params json.RawMessage) error
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *refusal
}

// refusal is the browser's error in answer to a command.
type refusal struct{ Message string }

func (r *refusal) Error() string { return r.Message }

// newPipe also returns the browser's ends, as its descriptors 3 and 4.
func newPipe() (*pipe, []*os.File, error) {
	theirIn, out, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	in, theirOut, err := os.Pipe()
	if err != nil {
		theirIn.Close()
		out.Close()
		return nil, nil, err
	}
	return &pipe{in: in, out: out, reader: bufio.NewReaderSize(in, 64<<10)}, []*os.File{theirIn, theirOut}, nil
}

func (p *pipe) close() {
	p.out.Close()
	p.in.Close()
}

// send issues a command and ignores its answer.
func (p *pipe) send(method string, params any) error {
	p.lastID++
	text, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  any    `json:"params,omitempty"`
	}{p.lastID, p.session, method, params})
	if err != nil {
		return err
	}
	if _, err := p.out.Write(append(text, 0)); err != nil {
		return errHungUp
	}
	return nil
}

// call issues a command and decodes its answer into result, unless that is nil.
func (p *pipe) call(method string, params, result any) error {
	if err := p.send(method, params); err != nil {
		return err
	}
	for id := p.lastID; ; {
		switch m, err := p.receive(); {
		case err != nil:
			return err
		case m.ID != id:
		case m.Error != nil:
			return fmt.Errorf("%s: %w", method, m.Error)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(m.Result, result)
		}
	}
}

// listen handles events for a while.
func (p *pipe) listen(d time.Duration) error {
	if p.in.SetReadDeadline(time.Now().Add(d)) != nil {
		return errHungUp
	}
	defer p.in.SetReadDeadline(time.Time{}) //nolint:errcheck // the next read reports a closed pipe
	for {
		if _, err := p.receive(); errors.Is(err, os.ErrDeadlineExceeded) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (p *pipe) receive() (message, error) {
	var m message
	for !bytes.HasSuffix(p.partial, []byte{0}) {
		part, err := p.reader.ReadSlice(0)
		p.partial = append(p.partial, part...)
		switch {
		case len(p.partial) > maxMessage:
			return m, fetch.TooLarge()
		case errors.Is(err, os.ErrDeadlineExceeded):
			return m, err
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return m, errHungUp
		}
	}
	err := json.Unmarshal(p.partial[:len(p.partial)-1], &m)
	p.partial = nil
	if err == nil && m.Method != "" {
		err = p.onEvent(m.Method, m.Params)
	}
	return m, err
}

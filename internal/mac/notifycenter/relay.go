package notifycenter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"time"
)

const (
	// greetingWait is how long a sender waits for an agent before it does without.
	greetingWait = 2 * time.Second
	// relayWait outlasts the three calls to macOS that a post takes.
	relayWait = 4 * answerWait
)

// errNoAgent means that no agent has heard of the request.
var errNoAgent = errors.New("no agent")

// request is what a sender asks of the agent. Without a notification it is a check.
type request struct {
	Post *Notification `json:"post"`
}

// relayedError is an error on its way back. Kind names the one of markedErrors that it wraps.
type relayedError struct {
	Text string `json:"text"`
	Kind string `json:"kind"`
}

var markedErrors = map[string]error{"unavailable": ErrUnavailable, "unconfirmed": ErrUnconfirmed, "quiet": ErrQuiet}

func relayed(err error) relayedError {
	if err == nil {
		return relayedError{}
	}
	o := relayedError{Text: err.Error()}
	for kind, mark := range markedErrors {
		if errors.Is(err, mark) {
			o.Kind = kind
		}
	}
	return o
}

func (o relayedError) Error() string { return o.Text }
func (o relayedError) Unwrap() error { return markedErrors[o.Kind] }

// socket needs no token, as the folder is private.
func (c center) socket() string { return c.guard.dir.File("notify.sock") }

// serve answers the senders until ctx ends. Only the holder of the folder's lease may call it.
func (c center) serve(ctx context.Context) {
	_ = os.Remove(c.socket()) // a killed agent's; Listen reports one that stays
	listener, err := net.Listen("unix", c.socket())
	if err != nil {
		slog.Warn("senders will post their own notifications", "error", err) // as when the path is over 103 bytes
		return
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		defer listener.Close()
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go c.answer(conn)
		}
	}()
}

// answer finishes even if the agent is stopping, which waits for its senders.
func (c center) answer(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(relayWait)) // if the sender has left, so do the next lines fail
	var req request
	if _, err := conn.Write([]byte{'\n'}); err == nil && json.NewDecoder(conn).Decode(&req) == nil {
		_ = json.NewEncoder(conn).Encode(relayed(c.do(context.Background(), req))) // a sender that left has recorded its doubt
	}
}

func (c center) do(ctx context.Context, req request) error {
	if req.Post == nil {
		return c.check(ctx)
	}
	return c.post(ctx, *req.Post)
}

// relay has the agent do the request, and otherwise does it here. It is never done in both places.
func (c center) relay(ctx context.Context, req request) error {
	if err := c.askAgent(ctx, req); !errors.Is(err, errNoAgent) {
		return err
	}
	return c.do(ctx, req)
}

func (c center) askAgent(ctx context.Context, req request) error {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", c.socket())
	if err != nil {
		return errNoAgent
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	// An agent that is stuck would find the request later, so it gets none until it has greeted us.
	_ = conn.SetDeadline(time.Now().Add(greetingWait)) // it fails only where the read does
	if _, err := io.ReadFull(conn, make([]byte, 1)); err != nil {
		return errNoAgent
	}
	_ = conn.SetDeadline(time.Now().Add(relayWait))
	var o relayedError
	if err = json.NewEncoder(conn).Encode(req); err == nil {
		err = json.NewDecoder(conn).Decode(&o)
	}
	switch {
	case err != nil && req.Post != nil:
		return ErrUnconfirmed
	case err != nil:
		return unavailable(fmt.Errorf("the agent did not answer: %w", err))
	case o.Text != "":
		return o
	}
	return nil
}

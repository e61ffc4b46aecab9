package localapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/problem"
	"apollobar/internal/system/home"
)

// readPatience bounds a question that a working agent answers at once.
const readPatience = 2 * time.Second

// ErrNoAnswer is wrapped by the error of a request that the agent did not answer.
var ErrNoAnswer = errors.New("the agent did not answer")

// Conn asks the running agent.
type Conn struct {
	endpoint endpoint
	http     *http.Client
}

// Dial fails with ErrNoAnswer if the agent has not yet said where it listens.
func Dial(dir home.Dir) (*Conn, error) {
	// A transport of its own, since the default one would use the system's proxy.
	c := &Conn{http: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
	content, err := os.ReadFile(dir.Endpoint())
	if err == nil {
		err = json.Unmarshal(content, &c.endpoint)
	}
	if err != nil {
		return nil, noAnswer(err)
	}
	return c, nil
}

// Ping checks that the agent answers, before a request that may rightly take long.
func (c *Conn) Ping(ctx context.Context) error {
	_, err := get[bool](ctx, c, "/ping")
	return err
}

// Snapshot is the agent's dispatcher.Snapshot.
func (c *Conn) Snapshot(ctx context.Context) (dispatcher.Snapshot, error) {
	return get[dispatcher.Snapshot](ctx, c, "/snapshot")
}

// Detail is the agent's dispatcher.Detail of a watch.
func (c *Conn) Detail(ctx context.Context, id string) (dispatcher.Detail, error) {
	return get[dispatcher.Detail](ctx, c, "/watch?id="+url.QueryEscape(id))
}

// DashboardAddress is where the agent serves Active Watches.
func (c *Conn) DashboardAddress(ctx context.Context) (string, error) {
	return get[string](ctx, c, "/dashboard")
}

// Do has the agent carry out a request.
func (c *Conn) Do(ctx context.Context, req dispatcher.Request) (dispatcher.Reply, error) {
	body, err := json.Marshal(req)
	if err != nil {
		return dispatcher.Reply{}, err
	}
	return call[dispatcher.Reply](ctx, c, http.MethodPost, "/do", body)
}

func get[T any](ctx context.Context, c *Conn, path string) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, readPatience)
	defer cancel()
	return call[T](ctx, c, http.MethodGet, path, nil)
}

func call[T any](ctx context.Context, c *Conn, method, path string, body []byte) (T, error) {
	var value T
	req, err := http.NewRequestWithContext(ctx, method, "http://"+c.endpoint.host()+path, bytes.NewReader(body))
	if err != nil {
		return value, err
	}
	req.Header.Set("Authorization", "Bearer "+c.endpoint.Token)
	resp, err := c.http.Do(req)
	if err != nil {
		return value, noAnswer(errors.Unwrap(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		if err := json.NewDecoder(resp.Body).Decode(&value); err != nil {
			return value, noAnswer(err)
		}
		return value, nil
	}
	var refused refusal
	if resp.StatusCode != http.StatusUnprocessableEntity || json.NewDecoder(resp.Body).Decode(&refused) != nil {
		return value, noAnswer(errors.New(resp.Status))
	}
	if refused.Problem == nil {
		return value, errors.New(refused.Error)
	}
	return value, remoteError{refused.Error, refused.Problem}
}

// remoteError reads as the agent's error did, and has the same Problem within.
type remoteError struct {
	text  string
	parts *problem.Problem
}

func (e remoteError) Error() string { return e.text }
func (e remoteError) Unwrap() error { return e.parts }

func noAnswer(cause error) error {
	return fmt.Errorf("%w (%w); see `apollo-watch status`, and restart Apollo Bar if this lasts", ErrNoAnswer, cause)
}

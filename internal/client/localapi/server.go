// Package localapi is both ends of the private HTTP API between the agent and internal/client.
package localapi

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/google/renameio/v2"

	"apollobar/dispatcher"
	"apollobar/internal/problem"
	"apollobar/internal/system/home"
)

// largestRequest has room for an added watch's baseline.
const largestRequest = 16 << 20

// endpoint is the private file that says where the agent listens. Its token can
// run commands, so it is not the dashboard's and never reaches a browser.
type endpoint struct {
	Port  int    `json:"port"`
	Token string `json:"token"`
}

func (e endpoint) host() string { return fmt.Sprintf("127.0.0.1:%d", e.Port) }

// refusal is the body of any answer but 200.
type refusal struct {
	Error string `json:"error"`
	// Problem is the error's parts, if it has any.
	Problem *problem.Problem `json:"problem,omitempty"`
}

// Server answers the CLI on loopback.
type Server struct {
	dir      home.Dir
	endpoint endpoint
	http     *http.Server
}

// Listen serves d on a free port. The CLI cannot find it until Publish.
func Listen(dir home.Dir, d *dispatcher.Dispatcher, dashboardAddress func() (string, error)) (*Server, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot listen on 127.0.0.1 (%w), so the CLI cannot reach the agent; restart Apollo Bar", err)
	}
	s := &Server{dir: dir, endpoint: endpoint{Port: listener.Addr().(*net.TCPAddr).Port, Token: rand.Text()}}

	routes := http.NewServeMux()
	routes.Handle("GET /ping", answer(func(*http.Request) (bool, error) { return true, nil }))
	routes.Handle("GET /snapshot", answer(func(*http.Request) (dispatcher.Snapshot, error) { return d.Snapshot(), nil }))
	routes.Handle("GET /watch", answer(func(r *http.Request) (dispatcher.Detail, error) { return d.Detail(r.FormValue("id")) }))
	routes.Handle("GET /dashboard", answer(func(*http.Request) (string, error) { return dashboardAddress() }))
	routes.Handle("POST /do", answer(func(r *http.Request) (dispatcher.Reply, error) {
		var req dispatcher.Request
		if err := json.NewDecoder(r.Body).Decode(&req); err != nil {
			return dispatcher.Reply{}, fmt.Errorf("the agent cannot read the request: %w", err)
		}
		return d.Do(r.Context(), req)
	}))
	s.http = &http.Server{
		Handler:           s.guard(http.MaxBytesHandler(routes, largestRequest)),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       10 * time.Second,
	}
	go s.http.Serve(listener) //nolint:errcheck // it ends only with Close
	return s, nil
}

// Publish writes the file that leads the CLI here.
func (s *Server) Publish() error {
	content, err := json.Marshal(s.endpoint)
	if err == nil {
		err = renameio.WriteFile(s.dir.Endpoint(), content, 0o600, renameio.WithTempDir(string(s.dir)))
	}
	if err != nil {
		return fmt.Errorf("cannot write agent.json (%w), so the CLI cannot reach the agent; free some disk space or make %s writable", err, s.dir)
	}
	return nil
}

// Close gives the answers that are on their way a moment to arrive.
func (s *Server) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if s.http.Shutdown(ctx) == nil {
		return nil
	}
	return s.http.Close()
}

func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, want := r.Header.Get("Authorization"), "Bearer "+s.endpoint.Token
		if r.Host != s.endpoint.host() || subtle.ConstantTimeCompare([]byte(given), []byte(want)) != 1 {
			respond(w, http.StatusForbidden, refusal{Error: "this port is for Apollo Bar's own CLI"})
			return
		}
		next.ServeHTTP(w, r)
	})
}

func answer[T any](handle func(*http.Request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if value, err := handle(r); err != nil {
			parts, _ := errors.AsType[*problem.Problem](err)
			respond(w, http.StatusUnprocessableEntity, refusal{err.Error(), parts})
		} else {
			respond(w, http.StatusOK, value)
		}
	})
}

func respond[T any](w http.ResponseWriter, status int, value T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // a client that left needs no answer
}

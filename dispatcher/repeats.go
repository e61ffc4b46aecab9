package dispatcher

import (
	"context"
	"maps"
	"time"

	"apollobar/internal/system/clock"
)

// storedRequests lets a client that got no answer ask again, of this dispatcher or of a later one.
type storedRequests struct {
	// Served has a day's requests by their tokens. Each is saved together with its effects.
	Served map[string]served `json:"served,omitempty"`
}

// served is what a request's Reply said, as far as that cannot be worked out again.
type served struct {
	At        time.Time `json:"at"`
	Unchanged bool      `json:"unchanged,omitempty"`
	Accepted  bool      `json:"accepted,omitempty"`
	Changed   []string  `json:"changed,omitempty"`
	Kept      []string  `json:"kept,omitempty"`
}

// waits reports whether the action waits for checks or sends. Asked again, it takes up what is left of them.
func (a Action) waits() bool {
	switch a {
	case Tick, TickAll, Run, Tell, Redirect, RenameChannel:
		return true
	}
	return false
}

// actOnce answers a request that has been served as it was answered then.
func (d *Dispatcher) actOnce(ctx context.Context, req Request) (Reply, error) {
	if req.Token == "" || req.Action.waits() {
		return d.act(ctx, req)
	}
	if s, ok := d.state.Served[req.Token]; ok {
		return Reply{Unchanged: s.Unchanged, Accepted: s.Accepted, Changed: s.Changed, Kept: s.Kept}, nil
	}
	reply, err := d.act(ctx, req)
	if err == nil && !req.DryRun && d.changes.Unsaved() {
		d.state.noteServed(req.Token, served{d.now(), reply.Unchanged, reply.Accepted, reply.Changed, reply.Kept})
	}
	return reply, err
}

func (s *storedRequests) noteServed(token string, request served) {
	if s.Served == nil {
		s.Served = map[string]served{}
	}
	s.Served[token] = request
}

func (s *storedRequests) dropOldRequests(now time.Time) {
	maps.DeleteFunc(s.Served, func(_ string, request served) bool { return now.Sub(request.At).Abs() >= clock.Day })
}

// Package client carries out a request through the agent if one runs, and otherwise
// in this process. Either way, errors.As finds the same *problem.Problem in an error.
package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/client/lease"
	"apollobar/internal/client/localapi"
	"apollobar/internal/problem"
	"apollobar/internal/system/clock"
	"apollobar/internal/system/home"
)

const (
	turnPoll = 20 * time.Millisecond
	// explainWaitAfter is when a waiting request says that it waits.
	explainWaitAfter = 3 * time.Second
	// agentPatience bounds the wait for an agent that has started but does not answer.
	agentPatience = 10 * time.Second
	// mostUnanswered ends a request that is itself what the agents die of.
	mostUnanswered = 5
)

// AgentFault is the key of the fault for an agent that has died or does not answer.
const AgentFault = "agent"

var (
	// errNoAgent is the error of a request that only an agent can serve.
	errNoAgent error = problem.New("no agent", "no agent is running").WithCure("start Apollo Bar, or run `apollo-watch serve`")
	// errInterrupted is the error of a request whose context ended while it waited.
	errInterrupted = errors.New("interrupted")
)

// Client serves one folder. It holds nothing open, and is safe for concurrent use.
type Client struct {
	dir     home.Dir
	waiting func()
	// own is set in the process that is the agent.
	own *dispatcher.Dispatcher
}

// New returns a Client that calls waiting, unless it is nil, when a request has long waited for its turn.
func New(dir home.Dir, waiting func()) *Client { return &Client{dir: dir, waiting: waiting} }

// Of returns a Client whose requests go straight to d.
func Of(d *dispatcher.Dispatcher) *Client { return &Client{dir: d.Home(), own: d} }

// AgentRuns reports whether anything is checked by itself.
func (c *Client) AgentRuns() bool { return lease.Held(c.dir) }

// Do has the agent carry out req. If there is none, this process is the dispatcher, in its turn.
// If the agent quits or dies meanwhile, it asks again, and the effects still come once.
func (c *Client) Do(ctx context.Context, req dispatcher.Request) (dispatcher.Reply, error) {
	return c.do(ctx, &req)
}

// do leaves in req its token, and whether a dispatcher may have had it without answering.
func (c *Client) do(ctx context.Context, req *dispatcher.Request) (dispatcher.Reply, error) {
	if c.own != nil {
		return c.own.Do(ctx, *req)
	}
	req.Token = strings.ToLower(rand.Text())
	for pause, unanswered := c.pauser(ctx), 0; ; {
		conn, err := c.awaitAgent(ctx)
		switch {
		case err == nil:
			reply, err := conn.Do(ctx, *req)
			if errors.Is(err, localapi.ErrNoAnswer) {
				unanswered++
			} else if err == nil || problem.From(err).Class != dispatcher.Closed {
				return reply, err
			}
			// A test message leaves no record by which to tell whether it went.
			if req.Resent = true; unanswered == mostUnanswered || req.Action == dispatcher.SendTest {
				return reply, err
			}
		case !errors.Is(err, errNoAgent):
			return dispatcher.Reply{}, err
		default:
			if reply, err := c.doHere(ctx, *req); !errors.Is(err, dispatcher.ErrBusy) {
				return reply, err
			}
		}
		if !pause() {
			return dispatcher.Reply{}, errInterrupted
		}
	}
}

func (c *Client) doHere(ctx context.Context, req dispatcher.Request) (reply dispatcher.Reply, err error) {
	var d *dispatcher.Dispatcher
	if req.Action.ReadOnly() {
		d = dispatcher.OpenReadOnly(c.dir)
	} else if d, err = dispatcher.Open(c.dir, dispatcher.Options{}); err != nil {
		return reply, err
	}
	if req.ID == "" && (req.Action == dispatcher.Tick || req.Action == dispatcher.TickAll) {
		_ = os.Remove(c.dir.Endpoint()) // ticks have taken over from any agent that died
	}
	reply, err = d.Do(ctx, req)
	return reply, cmp.Or(err, d.Close())
}

// Snapshot never waits for a turn: without an answer from the agent, it reads the files.
func (c *Client) Snapshot(ctx context.Context) (s dispatcher.Snapshot) {
	starting := lease.Starting(c.dir)
	conn, err := c.dial()
	if err == nil {
		if s, err = conn.Snapshot(ctx); err == nil {
			return s
		}
	}
	s = dispatcher.OpenReadOnly(c.dir).Snapshot()
	var p *problem.Problem
	switch {
	case lease.Abandoned(c.dir):
		p = problem.Errorf("abandoned", "the agent crashed, was killed or had its folder replaced, so nothing is checked; start Apollo Bar, or run `apollo-watch serve` or `tick`")
	case !errors.Is(err, errNoAgent) && !starting && !lease.Starting(c.dir) && c.AgentRuns():
		p = problem.Errorf("no answer", "the agent is running but does not answer, so this is as of its last save; check that the disk is not full, see %s, and restart Apollo Bar", c.dir.Log())
	default:
		return s
	}
	s.Faults = append(s.Faults, dispatcher.Fault{Key: AgentFault, Text: p.Error(), Problem: p})
	return s
}

// Detail is one watch in full. Like Snapshot, it never waits for a turn.
func (c *Client) Detail(ctx context.Context, id string) (dispatcher.Detail, error) {
	if conn, err := c.dial(); err == nil {
		if detail, err := conn.Detail(ctx, id); !errors.Is(err, localapi.ErrNoAnswer) {
			return detail, err
		}
	}
	return dispatcher.OpenReadOnly(c.dir).Detail(id)
}

// DashboardAddress is where the agent serves Active Watches.
func (c *Client) DashboardAddress(ctx context.Context) (string, error) {
	conn, err := c.awaitAgent(ctx)
	if err != nil {
		return "", err
	}
	return conn.DashboardAddress(ctx)
}

func (c *Client) dial() (*localapi.Conn, error) {
	if !c.AgentRuns() {
		return nil, errNoAgent
	}
	return localapi.Dial(c.dir)
}

// awaitAgent waits as long as it takes for an agent that is itself waiting for a tick.
func (c *Client) awaitAgent(ctx context.Context) (*localapi.Conn, error) {
	pause, readySince := c.pauser(ctx), time.Now()
	for {
		conn, err := c.dial()
		if err == nil {
			err = conn.Ping(ctx)
		}
		switch {
		case err == nil, errors.Is(err, errNoAgent):
			return conn, err
		case lease.Starting(c.dir):
			readySince = time.Now()
		case time.Since(readySince) > agentPatience:
			return nil, err
		}
		if !pause() {
			return nil, errInterrupted
		}
	}
}

// pauser returns the wait between two tries, which explains itself if they go on. It reports false once ctx has ended.
func (c *Client) pauser(ctx context.Context) func() bool {
	start, explained := time.Now(), c.waiting == nil
	return func() bool {
		if !explained && time.Since(start) > explainWaitAfter {
			c.waiting()
			explained = true
		}
		return clock.Sleep(ctx, turnPoll)
	}
}

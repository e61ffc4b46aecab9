package notifycenter

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"testing"
)

func (m mac) agent(ctx context.Context, t *testing.T, current settings) *standIn {
	c, s := m.process(current)
	must(t, c.guard.dir.Create())
	c.serve(ctx)
	return s
}

func (s *standIn) shown() []Notification {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.posted)
}

// brokenAgent listens as an agent does, and then does only what misbehave says.
func (c center) brokenAgent(t *testing.T, misbehave func(net.Conn)) *net.UnixListener {
	must(t, c.guard.dir.Create())
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: c.socket()})
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			misbehave(conn)
		}
	}()
	return listener
}

func TestARunningAgentDoesThePosting(t *testing.T) {
	m := newMac(t)
	agent := m.agent(t.Context(), t, allowed)
	sender, own := m.process(allowed)
	must(t, sender.relay(t.Context(), request{Post: &tickets}))

	agent.set(settings{authorized, disabled, enabled})
	if err := sender.relay(t.Context(), request{}); !errors.Is(err, ErrQuiet) {
		t.Errorf("a check got %v", err)
	}
	agent.set(settings{authorization: denied})
	err := sender.relay(t.Context(), request{Post: &tickets})
	if err == nil || err.Error() != errDenied.Error() || errors.Is(err, ErrUnavailable) || errors.Is(err, ErrUnconfirmed) {
		t.Errorf("a refusal came back as %v", err)
	}
	if !slices.Equal(agent.shown(), []Notification{tickets}) || own.called() != "" {
		t.Errorf("the agent posted %v, and the sender called %q", agent.shown(), own.called())
	}
}

func TestWithoutAnAgentTheSenderPosts(t *testing.T) {
	for name, leave := range map[string]func(*testing.T, center){
		"there never was one": func(*testing.T, center) {},
		"it was killed": func(t *testing.T, c center) {
			listener := c.brokenAgent(t, nil)
			listener.SetUnlinkOnClose(false)
			listener.Close()
		},
		"it is stuck": func(t *testing.T, c center) {
			c.brokenAgent(t, func(conn net.Conn) {
				if n, _ := conn.Read(make([]byte, 1)); n > 0 {
					t.Error("it was left a request, which it would run on waking")
				}
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMac(t)
			sender, own := m.process(allowed)
			leave(t, sender)
			must(t, sender.relay(t.Context(), request{Post: &tickets}))
			next := m.agent(t.Context(), t, allowed)
			must(t, sender.relay(t.Context(), request{Post: &tickets}))
			if len(own.shown()) != 1 || len(next.shown()) != 1 {
				t.Errorf("the sender posted %v, and the next agent %v", own.shown(), next.shown())
			}
		})
	}
}

func TestAnAgentThatDiesWithTheErrandLeavesItInDoubt(t *testing.T) {
	sender, own := newMac(t).process(allowed)
	sender.brokenAgent(t, func(conn net.Conn) {
		_, _ = conn.Write([]byte{'\n'})
		_, _ = conn.Read(make([]byte, 1<<10))
	})
	if err := sender.relay(t.Context(), request{Post: &tickets}); !errors.Is(err, ErrUnconfirmed) || own.called() != "" {
		t.Errorf("got %v, after %q", err, own.called())
	}
}

func TestAnAgentThatIsStoppingFinishesThePost(t *testing.T) {
	m := newMac(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	c, agent := m.process(allowed)
	agent.during = func(string) { stop() }
	must(t, c.guard.dir.Create())
	c.serve(ctx)
	sender, own := m.process(allowed)
	must(t, sender.relay(t.Context(), request{Post: &tickets}))
	if !strings.HasSuffix(agent.called(), "add") || own.called() != "" {
		t.Errorf("the agent called %q, and the sender %q", agent.called(), own.called())
	}
}

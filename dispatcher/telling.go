package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/store"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/notifiers"
)

// Unrecorded is the class of the error of a Tell whose message is certainly on no disk and in no outbox.
const Unrecorded = "unrecorded"

var errNoNews = errors.New("the request has no news in it")

// message is that of a Tell. Its key is the token, so that a request which comes again finds it.
func (d *Dispatcher) message(req Request) News {
	return News{
		Key: cmp.Or(req.Token, outbox.NewKey()), Kind: notifiers.Resolved,
		Title: plain.Text(req.News.Title), Body: plain.Text(req.News.Body), ObservedAt: d.now(),
	}
}

func (req Request) channels() []string {
	return strings.FieldsFunc(req.Channel, func(r rune) bool { return r == ',' })
}

func (d *Dispatcher) tell(ctx context.Context, req Request) (Reply, error) {
	if req.News == nil {
		return Reply{}, errNoNews
	}
	m := &outbox.Message{News: d.message(req)}
	if _, again := d.state.Served[m.Key]; again {
		if m = d.outbox.Find(m.Key); m == nil {
			return Reply{Recorded: true}, nil
		}
	} else if err := d.record(m, req); err != nil {
		return Reply{}, err
	}
	d.askForSends([]*outbox.Message{m}, outbox.IfDue)
	if err := d.await(ctx, func() bool { return d.attempted([]*outbox.Message{m}) }); err != nil {
		return Reply{}, err
	}
	reply := Reply{Recorded: true, Pending: d.pending(m)}
	if len(m.Deliveries) == 0 {
		reply.Pending = []Pending{{Kind: m.Kind, Channel: "the default channels", Error: "the message waits until config.yaml is mended"}}
	}
	return reply, nil
}

// record takes back a message that cannot be saved, so that the client may send it without a double.
func (d *Dispatcher) record(m *outbox.Message, req Request) error {
	d.outbox.Post(m, req.channels())
	d.state.noteServed(m.Key, served{At: d.now()})
	err := d.commit()
	if err == nil || req.Patient && d.agent {
		return nil
	}
	// It may be that only the mirror could not be written.
	if saved, _, _ := store.Load(d.store, decodeState); saved != nil && !saved.Served[m.Key].At.IsZero() {
		return nil
	}
	d.outbox.Drop(m)
	delete(d.state.Served, m.Key)
	p := *problem.From(err)
	p.Class, p.Cause = Unrecorded, strings.TrimSuffix(p.Cause, d.whileUnsaved())
	return &p
}

// tellAnyway is called without the mutex.
func (d *Dispatcher) tellAnyway(req Request) (reply Reply, err error) {
	if req.News == nil {
		return reply, errNoNews
	}
	d.mu.Lock()
	news, channels := d.message(req), d.files.channelsFor(req.channels())
	if len(channels) == 0 {
		err = d.files.vetChannels(nil)
	}
	d.mu.Unlock()
	m := notifiers.Message{Key: news.Key, Kind: news.Kind, Title: news.Title, Body: news.Body, PossibleRepeat: req.Resent}
	if m.PossibleRepeat {
		m.Title += notifiers.RepeatLabel
	}
	var sends sync.WaitGroup
	reply.Pending = make([]Pending, len(channels))
	for i, channel := range channels {
		sends.Go(func() {
			result := d.sendUnrecorded(channel, m)
			reply.Pending[i] = Pending{Kind: m.Kind, Channel: channel, Attempts: 1, Outcome: result.Outcome, RC: result.RC, Error: result.Error}
		})
	}
	sends.Wait()
	reply.Pending = slices.DeleteFunc(reply.Pending, func(p Pending) bool { return p.Outcome == notifiers.Sent })
	return reply, err
}

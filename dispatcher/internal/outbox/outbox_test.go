package outbox

import (
	"slices"
	"testing"
	"time"

	"apollobar/dispatcher/internal/store"
	"apollobar/notifiers"
)

var (
	sent    = notifiers.Result{Outcome: notifiers.Sent}
	refused = notifiers.Result{Outcome: notifiers.Failed, Error: "refused"}
	unknown = notifiers.Result{Outcome: notifiers.Unknown}
)

type bench struct {
	*Outbox
	t    *testing.T
	time time.Time
}

// newBench posts a message for each key, whose first letter is its watch.
func newBench(t *testing.T, keys ...string) *bench {
	b := &bench{t: t, time: time.Unix(1e9, 0)}
	b.Outbox = New(&Stored{}, &store.Changes{}, func() time.Time { return b.time }, true)
	b.SetRoutes(Routes{Default: []string{"phone"}, Defined: []string{"phone"}})
	for _, key := range keys {
		b.Post(&Message{News: News{Key: key, Kind: notifiers.Resolved}, Watch: key[:1]}, nil)
	}
	return b
}

// after waits, and gives this result to whatever is then due, which must be the messages with these keys.
func (b *bench) after(wait time.Duration, result notifiers.Result, keys ...string) {
	b.t.Helper()
	b.time = b.time.Add(wait)
	_ = b.changes.Save(func() error { return nil })
	due, _ := b.Due()
	var got []string
	for _, d := range due {
		got = append(got, d.message.Key)
		b.Begin(d, time.Minute)
		b.End(d, result, b.time)
	}
	if !slices.Equal(got, keys) {
		b.t.Fatalf("due: %v, want %v", got, keys)
	}
}

func TestWhatIsNotSavedIsNotDue(t *testing.T) {
	b := newBench(t, "a1")
	if due, _ := b.Due(); len(due) > 0 {
		t.Errorf("due before the save: %v", due)
	}
	b.after(0, sent, "a1")
}

func TestWatchesGoSideBySideAndEachInOrder(t *testing.T) {
	b := newBench(t, "a1", "a2", "b1")
	b.after(0, refused, "a1", "b1")
	b.after(time.Minute-1, sent)
	b.after(1, sent, "a1", "b1")
	b.after(0, sent, "a2")
}

func TestAnOutageIsProbedOneAtATimeAndThenDrained(t *testing.T) {
	b := newBench(t, "a1", "b1", "c1", "d1")
	b.after(0, refused, "a1", "b1", "c1", "d1")
	b.after(time.Minute, refused, "a1")
	b.after(time.Minute, sent, "b1")
	b.after(0, sent, "a1", "c1", "d1")
}

func TestAMessageThatMayHaveArrivedTwiceStepsAside(t *testing.T) {
	b := newBench(t, "a1", "a2")
	b.after(0, unknown, "a1")
	b.after(time.Minute, unknown, "a1")
	b.after(0, sent, "a2")
	b.after(time.Hour, sent)
	b.Ask(b.NewsOf("a"), DespiteDoubt)
	b.after(0, sent, "a1")
}

func TestAHoldOutlastsAnEmptyQueue(t *testing.T) {
	b := newBench(t, "a1")
	b.after(0, notifiers.Result{Outcome: notifiers.Failed, RetryAfter: time.Hour}, "a1")
	b.Drop(b.NewsOf("a")[0])
	b.after(0, sent)
	b.Post(&Message{News: News{Key: "b1"}, Watch: "b"}, nil)
	b.after(time.Hour-1, sent)
	b.after(1, sent, "b1")
}

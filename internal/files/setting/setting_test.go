package setting

import (
	"slices"
	"testing"
	"time"
)

var durations = map[string]time.Duration{
	"90s": 90 * time.Second, "1h30m": 90 * time.Minute, "1.5h": 90 * time.Minute, "1,5 hrs": 90 * time.Minute, "500ms": time.Second / 2,
	"2 Hours": 2 * time.Hour, "two hours": 2 * time.Hour, "10\u00a0min": 10 * time.Minute, "1 hour, and 30 minutes": 90 * time.Minute,
	"1d": day, "DAILY": day, "day": day, "once a day": day, "every 2 weeks": 14 * day, "half an hour": 30 * time.Minute,
}

func TestParseDuration(t *testing.T) {
	for text, want := range durations {
		if got, ok := ParseDuration(text); !ok || got != want {
			t.Errorf("%q: got %v, %t, want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{
		"", "10", "m", "-5m", "1h30", "1:30", "5 5m", "1,000s", "soon", "2 months", "nan s", "inf s", "999999999999h", "twice a day", "2 daily", "2 a day", "1 half hour",
	} {
		if got, ok := ParseDuration(text); ok {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestParseTimeout(t *testing.T) {
	for text, want := range map[string]time.Duration{"": time.Minute, "30": 30 * time.Second, "2 minutes": 2 * time.Minute} {
		if got, problem := ParseTimeout(text); problem != nil || got != want {
			t.Errorf("%q: got %v, %v", text, got, problem)
		}
	}
}

func TestParseChannels(t *testing.T) {
	got, problem := ParseChannels("notify", []string{"Phone, things", "phone"})
	if want := []string{"phone", "things"}; problem != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, problem, want)
	}
}

// Where Go reads a duration too, the two agree.
func FuzzParseDuration(f *testing.F) {
	for text := range durations {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := ParseDuration(text)
		if !ok {
			return
		}
		if got < 0 || got > longestDuration {
			t.Fatalf("got %v", got)
		}
		if want, err := time.ParseDuration(text); err == nil && (got-want).Abs() > time.Microsecond {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

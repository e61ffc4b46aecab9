package document

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/problem"
)

func output(body string) Raw { return Raw{Body: []byte(body)} }

func TestPanicIsAnError(t *testing.T) {
	_, err := Read(t.Context(), output("x"), func(context.Context, *Document) (bool, error) { panic("boom") })
	if e, ok := errors.AsType[*problem.Problem](err); !ok || !strings.Contains(e.Text(), "boom") {
		t.Errorf("got %v", err)
	}
}

func TestWorkThatCannotBeStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, stuck := time.Now(), make(chan struct{})
		defer close(stuck)
		_, err := Read(t.Context(), output(strings.Repeat("a", 2<<20)), func(context.Context, *Document) (bool, error) {
			<-stuck
			return true, nil
		})
		if e, ok := errors.AsType[*problem.Problem](err); !ok || !strings.Contains(e.Text(), "more than 7s") || time.Since(start) != 7*time.Second {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

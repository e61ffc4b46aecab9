package document

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/problem"
)

func output(body string) Raw { return Raw{Body: []byte(body)} }

func served(contentType, body string) Raw {
	return Raw{Body: []byte(body), ContentType: contentType, URL: "https://shop.example/p/boots"}
}

func htmlPage(body string) Raw { return served("text/html; charset=utf-8", body) }

// textOf returns what a reader sees of raw, and an error if that is not the finished page.
func textOf(t *testing.T, raw Raw) (string, error) {
	return Read(t.Context(), raw, func(ctx context.Context, d *Document) (string, error) {
		p := &Part{Document: d}
		if d.Format == HTML || d.Format == XML {
			if err := p.AsMarkup(ctx); err != nil {
				return "", err
			}
		}
		text, err := p.Text()
		return text, cmp.Or(err, d.WrongPage(), p.Unfinished())
	})
}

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

package client_test

import (
	"errors"
	"io"
	"testing"

	"apollobar/app"
	"apollobar/dispatcher"
	"apollobar/internal/client"
	"apollobar/internal/files/watch"
	"apollobar/internal/problem"
	"apollobar/internal/system/home"
)

func TestAnErrorHasTheSamePartsThroughTheAgent(t *testing.T) {
	dir := home.Dir(t.TempDir())
	c := client.New(dir, nil)
	refusal := func() problem.Problem {
		_, err := c.Do(t.Context(), dispatcher.Request{Action: dispatcher.Add, Draft: new(watch.NewDraft("id", "a", "run", "true", "until", "a; b"))})
		p, ok := errors.AsType[*problem.Problem](err)
		if !ok || p.Key != "until" || p.Cure == "" || p.Error() != err.Error() {
			t.Fatalf("got %#v", err)
		}
		return *p
	}
	here := refusal()
	agent, err := app.Start(t.Context(), dir, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Stop() //nolint:errcheck // it has done no work
	if there := refusal(); !c.AgentRuns() || there != here {
		t.Errorf("here %#v, but there %#v", here, there)
	}
}

package check

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"apollobar/internal/fake/secrettest"
	"apollobar/internal/secret"
)

func TestASilentKeychainHoldsUpNoOtherWatch(t *testing.T) {
	keychain := secrettest.Use(t)
	if err := secret.Set(t.Context(), "token", secretValue); err != nil {
		t.Fatal(err)
	}
	s := newSite(t, page("Here"))
	var started atomic.Int32
	resume := keychain.Freeze()
	jobs := make([]Job, 20) // more than one host has slots for
	for i := range jobs {
		jobs[i].Watch = urlWatch(fmt.Sprintf("%s/%d?k=${secret:token}", s.URL, i), "contains", "Here")
		jobs[i].Started = func() { started.Add(1) }
	}
	ctx, cancel := context.WithCancel(t.Context())
	jobs[0].Ctx = ctx
	results := start(t, New("1.2.3"), append(jobs, Job{Watch: urlWatch(s.URL, "contains", "Here")})...)
	expect(t, await(t, results[len(jobs)]), met)
	if got := started.Load(); got > 0 {
		t.Errorf("%d checks took a turn while the keychain was silent", got)
	}
	cancel()
	expect(t, await(t, results[0]), "cancelled")

	resume()
	for _, result := range results[1:len(jobs)] {
		expect(t, await(t, result), met)
	}
}

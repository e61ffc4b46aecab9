package check

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/files/watch"
	"apollobar/internal/question"
)

func (c *Checker) isIdle() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.shared == nil
}

// memoryNetwork serves handler without sockets, so that a fake clock can run.
// synctest.Test also fails if a goroutine or a connection outlives the checks.
func memoryNetwork(t *testing.T, handler http.HandlerFunc) *Checker {
	return withDialer(t, func(context.Context, string, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		ctx, hangUp := context.WithCancel(context.Background())
		go func() {
			defer hangUp()
			for requests := bufio.NewReader(theirs); ; {
				r, err := http.ReadRequest(requests)
				if err != nil {
					return
				}
				go func() {
					recorder := httptest.NewRecorder()
					handler(recorder, r.WithContext(ctx))
					response := recorder.Result()
					defer response.Body.Close()
					response.ContentLength = int64(recorder.Body.Len())
					_ = response.Write(theirs)
				}()
			}
		}()
		return ours, nil
	})
}

func after(d time.Duration, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(d):
			handler(w, r)
		case <-r.Context().Done():
		}
	}
}

func TestWatchesShareAFetchAndNothingElse(t *testing.T) {
	s := newSite(t, tagged(`<i id="a">1</i><i id="b">2</i>`, `"1"`))
	a, b := Job{Watch: urlWatch(s.URL+"#top", "changes", "")}, Job{Watch: urlWatch(s.URL, "changes", "")}
	a.Watch.Set("select", "#a")
	b.Watch.Set("select", "#b")
	c := New("1")
	round := func(wantA, wantB string, conditional bool) {
		t.Helper()
		results := start(t, c, a, b)
		ra, rb := await(t, results[0]), await(t, results[1])
		expect(t, ra, wantA)
		expect(t, rb, wantB)
		a.Memory, b.Memory = ra.Memory, rb.Memory
		if requests := s.drain(); len(requests) != 1 || (requests[0].Header.Get("If-None-Match") != "") != conditional {
			t.Fatalf("%d requests, the first with %v", len(requests), requests[0].Header)
		}
	}
	round(notYet, notYet, false)
	round(notYet, notYet, true)
	b.Memory = question.Memory{}
	round(notYet, notYet, false)
	s.serve(tagged(`<i id="a">1</i><i id="b">3</i>`, `"2"`))
	round(notYet, met, true)

	b.Watch.Set("headers", "Accept-Language: de")
	for _, result := range start(t, c, a, b) {
		await(t, result)
	}
	if n := len(s.drain()); n != 2 {
		t.Errorf("%d requests for two sets of headers", n)
	}
}

func TestLeavingASharedFetchHarmsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := memoryNetwork(t, after(10*time.Second, page("<p>Open</p>")))
		patient := urlWatch("http://shop.example", "contains", "Open")
		hasty := patient
		hasty.Timeout = 5 * time.Second
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		began := time.Now()
		results := start(t, c, Job{Ctx: ctx, Watch: patient}, Job{Watch: hasty}, Job{Watch: patient})
		for i, want := range []struct {
			outcome string
			at      time.Duration
		}{{"cancelled", 2 * time.Second}, {"timeout", 5 * time.Second}, {met, 10 * time.Second}} {
			expect(t, await(t, results[i]), want.outcome)
			if took := time.Since(began); took != want.at {
				t.Errorf("%s after %v, want %v", want.outcome, took, want.at)
			}
		}
	})
}

func pageJobs(ctx context.Context, n int, address string) []Job {
	jobs := make([]Job, n)
	for i := range jobs {
		jobs[i] = Job{Ctx: ctx, Watch: urlWatch(fmt.Sprintf("%s?%d", address, i), "contains", "Open")}
	}
	return jobs
}

func TestSixAtATimeAndQueueingTakesNoTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var open, tooMany atomic.Int32
		c := memoryNetwork(t, func(w http.ResponseWriter, r *http.Request) {
			if open.Add(1) > 6 {
				tooMany.Add(1)
			}
			after(500*time.Millisecond, page("<p>Open</p>"))(w, r)
			open.Add(-1)
		})
		jobs := pageJobs(t.Context(), 120, "http://shop.example/")
		for i := range jobs {
			jobs[i].Watch.Timeout = time.Second
		}
		began := time.Now()
		for _, result := range start(t, c, jobs...) {
			expect(t, await(t, result), met)
		}
		if took := time.Since(began); tooMany.Load() > 0 || took != 10*time.Second {
			t.Errorf("took %v, with %d requests past the sixth at a time", took, tooMany.Load())
		}
	})
}

func TestHangingPagesHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := memoryNetwork(t, routes{"/hang": hang, "/quick": page("<p>Open</p>")}.handle)
		ctx, cancel := context.WithCancel(t.Context())
		began := time.Now()
		results := start(t, c, append(pageJobs(ctx, 100, "http://shop.example/hang"), pageJobs(ctx, 1, "http://shop.example/quick")...)...)
		expect(t, await(t, results[100]), met)
		if took := time.Since(began); took > 3*time.Second {
			t.Errorf("waited %v", took)
		}
		cancel()
		for _, result := range results[:100] {
			expect(t, await(t, result), "cancelled")
		}
		if synctest.Wait(); !c.isIdle() {
			t.Error("the checker still holds its buffers")
		}
	})
}

func TestHangingCommandsHoldUpNoOther(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var jobs []Job
	for range 100 {
		jobs = append(jobs, Job{Ctx: ctx, Watch: runWatch("exec sleep 100")})
	}
	results := start(t, New("1"), append(jobs, Job{Watch: runWatch("true")})...)
	expect(t, await(t, results[100]), met)
	cancel()
	for _, result := range results[:100] {
		expect(t, await(t, result), "cancelled")
	}
}

func TestTroubleInJudgingIsOneWatchsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := memoryNetwork(t, page("<p>Open</p>"))
		var jobs []Job
		for text := range strings.FieldsSeq(strings.Repeat("endless ", 20) + "panic Open") {
			jobs = append(jobs, Job{Watch: urlWatch("http://shop.example", "contains", text)})
			job := &jobs[len(jobs)-1]
			switch job.Watch.Timeout = 3 * time.Second; text {
			case "panic":
				job.Recall = func() question.Baseline { panic("oops") }
			case "endless":
				job.Watch.Question = job.Watch.Reading(func(ctx context.Context, _ *document.Part) error {
					<-ctx.Done()
					return ctx.Err()
				})
			}
		}
		began := time.Now()
		results := start(t, c, jobs...)
		expect(t, await(t, results[21]), met)
		expect(t, await(t, results[20]), "panic", "oops")
		if took := time.Since(began); took > time.Second {
			t.Errorf("waited %v", took)
		}
		for _, result := range results[:20] {
			expect(t, await(t, result), "timeout")
		}
	})
}

func TestCancellingAQueueAnswersAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked atomic.Int32
		c := memoryNetwork(t, func(w http.ResponseWriter, r *http.Request) {
			asked.Add(1)
			hang(w, r)
		})
		busy, free := context.WithCancel(t.Context())
		defer free()
		start(t, c, pageJobs(busy, 6, "http://shop.example/a")...)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		began := time.Now()
		for _, result := range start(t, c, pageJobs(ctx, 500, "http://shop.example/b")...) {
			expect(t, await(t, result), "cancelled")
		}
		took := time.Since(began)
		if time.Sleep(5 * time.Second); took != 0 || asked.Load() != 6 {
			t.Errorf("took %v and made %d requests", took, asked.Load())
		}
	})
}

func TestDoneIsNeverCalledByBegin(t *testing.T) {
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	var held sync.Mutex // as a dispatcher holds its own
	var done sync.WaitGroup
	held.Lock()
	for _, ctx := range []context.Context{gone, t.Context()} {
		for _, w := range []watch.Watch{runWatch("true"), urlWatch("http://bad address", "exists", "")} {
			done.Add(1)
			New("1").Begin([]Job{{Ctx: ctx, Watch: w, Done: func(question.Result) {
				held.Lock()
				defer held.Unlock()
				done.Done()
			}}})
		}
	}
	held.Unlock()
	done.Wait()
}

func TestManyLargePagesAtOnce(t *testing.T) {
	const pages = 8
	var arrived sync.WaitGroup
	arrived.Add(pages)
	filler := "<!--" + strings.Repeat("x", 5<<20) + "-->"
	var jobs []Job
	for i := range pages {
		s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
			page(filler)(w, r)
			arrived.Done()
			arrived.Wait()
			io.WriteString(w, fmt.Sprint("<p>page ", i)) //nolint:errcheck // the check would fail
		})
		jobs = append(jobs, Job{Watch: urlWatch(s.URL, "contains", fmt.Sprint("page ", i))})
	}
	for _, result := range start(t, New("1"), jobs...) {
		expect(t, await(t, result), met)
	}
}

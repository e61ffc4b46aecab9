package check

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"apollobar/internal/question"
)

// benchmarkBatch times a batch of n pages of 100 KB and 1,500 elements. The server's
// work is included, since it shares the process.
func benchmarkBatch(b *testing.B, n int, remember, etag bool) {
	body := []byte(`<title>Shop</title><b id="state">Closed</b>` + strings.Repeat(`<p class="row">`+strings.Repeat("word ", 10)+"</p>", 1500))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") != "" {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		if etag {
			w.Header().Set("Etag", `"1"`)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		_, _ = w.Write(body)
	}))
	defer server.Close()

	var batch sync.WaitGroup
	jobs := make([]Job, n)
	for i := range jobs {
		w := urlWatch(fmt.Sprintf("%s/%d", server.URL, i), "contains", "Open")
		w.Set("select", "#state")
		jobs[i] = Job{Ctx: b.Context(), Watch: w, Done: func(r question.Result) {
			defer batch.Done()
			if outcome(r) != notYet {
				b.Error(asJSON(r))
			}
			if remember {
				jobs[i].Memory = r.Memory
			}
		}}
	}
	c := New("1")
	run := func() {
		batch.Add(n)
		c.Begin(jobs)
		batch.Wait()
	}
	run()
	b.ReportAllocs()
	for b.Loop() {
		run()
	}
}

func BenchmarkNewPages(b *testing.B) { benchmarkBatch(b, 1000, false, false) }

func BenchmarkSameBytes(b *testing.B) { benchmarkBatch(b, 1000, true, false) }

func BenchmarkNotModified(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { benchmarkBatch(b, n, true, true) })
	}
}

func BenchmarkCommand(b *testing.B) {
	c := New("1")
	for b.Loop() {
		expect(b, await(b, start(b, c, Job{Watch: runWatch("false")})[0]), notYet)
	}
}

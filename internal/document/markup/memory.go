package markup

import (
	"context"
	"io"
	"runtime/metrics"
	"strings"
	"time"

	"golang.org/x/net/html"

	"apollobar/internal/system/process/worker"
)

// A small page can make a vast tree, since unclosed formatting tags are copied into every
// later block, and a parser does not say how much it has built. So when much memory goes
// during a parse, it pauses while a worker tries the same document alone. Only that can fail it.
var trial = worker.Task[trialJob, bool]{Argument: "__markup", Do: trialJob.run}

func init() { trial.Serve() }

type trialJob struct {
	Source string
	XML    bool
}

func (j trialJob) run() (parsed bool) {
	var err error
	if j.XML {
		_, err = parseXML(strings.NewReader(j.Source))
	} else {
		_, err = html.Parse(strings.NewReader(j.Source))
	}
	return err == nil
}

// tagReader hands out one tag at a time, so that a parser stops soon after it should.
type tagReader struct {
	ctx  context.Context
	job  trialJob
	rest string
	// err is why the parser was stopped.
	err error

	look *time.Ticker
	// trialAt is the count of allocated bytes that calls for a trial.
	trialAt int
}

// newTagReader returns a reader whose look the caller must stop.
func newTagReader(ctx context.Context, job trialJob) *tagReader {
	return &tagReader{
		ctx: ctx, job: job, rest: job.Source,
		look: time.NewTicker(2 * time.Millisecond), trialAt: allocated() + worker.Allowance(len(job.Source)),
	}
}

func (r *tagReader) Read(p []byte) (int, error) {
	select {
	case <-r.ctx.Done():
		r.err = context.Cause(r.ctx)
	case <-r.look.C:
		if allocated() > r.trialAt {
			r.look.Stop()
			_, r.err = trial.Run(r.ctx, r.job, len(r.job.Source))
		}
	default:
	}
	if r.err != nil {
		return 0, r.err
	}
	if r.rest == "" {
		return 0, io.EOF
	}
	piece := r.rest[:min(len(p), len(r.rest))]
	if i := strings.IndexByte(piece, '>'); i >= 0 {
		piece = piece[:i+1]
	}
	r.rest = r.rest[len(piece):]
	return copy(p, piece), nil
}

func allocated() int {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

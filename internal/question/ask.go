package question

import (
	"cmp"
	"context"

	"apollobar/internal/document"
	"apollobar/internal/model"
)

// Revision is raised whenever the same bytes could be judged differently, so
// that remembered answers are dropped.
const Revision = 8

// Options are what a check needs beyond its question.
type Options struct {
	// Model, if set, gives the person's model, or says why there is none.
	Model func() (*model.Model, error)
	// Repeat is the watch's, and Trial says that nobody will be told of the result.
	Repeat, Trial bool
	// Guess lets the check choose the part of a page to read. It is set only while a person is there to see what was chosen.
	Guess bool
}

// Turns is how a check waits for its costly steps, and shares them with other checks.
type Turns interface {
	// Get gives the reply of get, or of another question's with the same Plan.
	Get(get func(context.Context, *Visit) (*Reply, error)) (*Reply, error)
	// Known gives the last result if that was to the same reply.
	Known(*Reply) (Result, bool)
	// Judge calls judge with the watch's memory. Afterwards the reply is gone.
	Judge(judge func(context.Context, Memory) (Result, error)) (Result, error)
}

// Ask is the one way of every check. The guards are here, so that no condition can forget them.
// The error is a *problem.Problem, or that of ctx.
func (q Question) Ask(ctx context.Context, turns Turns, options Options) (Result, error) {
	reply, err := turns.Get(q.get)
	if err != nil {
		return Result{}, err
	}
	if !q.Reads() {
		return q.withoutReading(ctx, reply)
	}
	if err := reply.fetched.verify(ctx, q); err != nil {
		return Result{}, queueIsUnsure(err)
	}
	if known, ok := turns.Known(reply); ok {
		return known, nil
	}

	var old Memory
	landed := reply.Raw.URL
	result, err := turns.Judge(func(ctx context.Context, memory Memory) (Result, error) {
		old = memory
		return document.Read(ctx, reply.Raw, func(ctx context.Context, d *document.Document) (Result, error) {
			return q.judgeDocument(ctx, d, reply, memory, options)
		})
	})
	if err == nil {
		result, err = result.await(ctx)
	}
	if err != nil {
		return result, err
	}
	if result.Met && reply.failed != nil {
		return Result{}, reply.failed
	}
	return q.guardYes(result, old, landed)
}

// judgeDocument asks whether d is a page at all, narrows it, and has each condition judge the part.
func (q Question) judgeDocument(ctx context.Context, d *document.Document, reply *Reply, memory Memory, options Options) (Result, error) {
	wrongPage := cmp.Or(d.WrongPage(), reply.fetched.leftSite(q, memory.Likeness))
	if isOfClass(wrongPage, document.Challenge) || isOfClass(wrongPage, document.Queue) {
		return Result{}, queueIsUnsure(wrongPage)
	}
	part, err := q.narrow(ctx, d)
	in := input{Part: part, question: q, options: options, old: memory.Baseline, was: memory.Likeness, accepted: memory.Accepted, raw: reply.Raw, secrets: reply.secrets, sheets: new(sheets)}
	var result Result
	if err = cmp.Or(reply.emptyFailure(), err); err == nil {
		result, err = in.judgeAll(func(p *input) (Result, error) {
			result, err := p.judge(ctx)
			return result, p.guard(result, err, wrongPage)
		})
	}
	if err != nil && wrongPage == nil {
		result, err = in.orEmpty(ctx, err)
	}
	if err != nil {
		return result, cmp.Or(wrongPage, err)
	}
	result = in.judgeMasked(ctx, result)
	if wrongPage != nil && !result.Met { // which is not what the watch is about
		result.Likeness = memory.Likeness
	} else {
		result.Likeness = q.likenessOf(ctx, d, reply, cmp.Or(result.Likeness, memory.Likeness))
	}
	if result.Name == "" && (result.Met || result.later != nil) {
		result.Name = d.Title()
	}
	return in.afterSheets(result.tidy(), reply), nil
}

// await takes the slow steps that r has left for later.
func (r Result) await(ctx context.Context) (_ Result, err error) {
	for r.later != nil && err == nil {
		name, likeness := r.Name, r.Likeness
		r, err = r.later(ctx)
		r.Name, r.Likeness = cmp.Or(r.Name, name), likeness
		r = r.tidy()
	}
	return r, err
}

// Judge answers q from a document that is in hand. It is safe for concurrent use.
func (q Question) Judge(ctx context.Context, raw document.Raw, old Baseline) (Result, error) {
	return q.Ask(ctx, inHand{ctx, raw, Memory{Baseline: old}}, Options{})
}

type inHand struct {
	ctx    context.Context
	raw    document.Raw
	memory Memory
}

func (h inHand) Get(func(context.Context, *Visit) (*Reply, error)) (*Reply, error) {
	return &Reply{Raw: h.raw}, nil
}

func (inHand) Known(*Reply) (Result, bool) { return Result{}, false }

func (h inHand) Judge(judge func(context.Context, Memory) (Result, error)) (Result, error) {
	return judge(h.ctx, h.memory)
}

// withoutReading gives the source's own verdict, or that of a condition for which the status tells all.
func (q Question) withoutReading(ctx context.Context, reply *Reply) (Result, error) {
	switch {
	case q.clauses == nil && reply.own != nil:
		return *reply.own, nil
	case q.clauses != nil && reply.fetched != nil:
		return q.clauses[0].byStatus(ctx, reply.fetched)
	}
	return Result{}, errIncomplete
}

func (q Question) narrow(ctx context.Context, d *document.Document) (*document.Part, error) {
	used, p := q.narrowings(), &document.Part{Document: d}
	if d.Format == document.Binary && (!q.Is(AnyFile) || len(q.clauses)+len(used) > 1) {
		return p, notText(d)
	}
	for _, n := range used {
		if err := n.narrow(ctx, p, q.Get(n.Name)); err != nil {
			return p, err
		}
	}
	// A command's output is its own text, tags and all, unless a condition needs a page.
	if !d.IsOutput() && (d.Format == document.HTML || d.Format == document.XML) {
		return p, p.AsMarkup(ctx)
	}
	return p, nil
}

// Standing returns what q would make of the same document with r's baseline, if that
// is "not yet". News is always read from the page itself.
func (q Question) Standing(r Result, old Baseline) (Answer, bool) {
	for _, c := range q.clauses {
		if c.Is(Compares) && r.Baseline != old {
			r.Met, r.Why = false, c.unchanged
		}
	}
	// A model may have been changed, or have left some of the text for the next check.
	return Answer{Seen: r.Seen, Why: r.Why, Value: r.Value}, !r.Met && !q.AsksModel() && !q.readsClock() && !r.fleeting
}

// Reading returns q with read in place of its conditions, to look at a document just as a check does.
func (q Question) Reading(read func(context.Context, *document.Part) error) Question {
	q.clauses = []clause{{Condition: &Condition{
		judge:  func(ctx context.Context, p *input) (Result, error) { return Result{}, read(ctx, p.Part) },
		stands: func(_ *input, _ Result, doubt error) bool { return isOfClass(doubt, document.NotLoaded) },
	}}}
	return q
}

package question

import (
	"context"

	"apollobar/internal/document"
)

// sheets are the style sheets that a page links, any of which may hide its buy button.
type sheets struct {
	// wanted are the addresses of those that a yes rests on, and text is nil until they have been fetched.
	wanted []string
	text   map[string]string
}

// afterSheets puts off a yes until the page's own style sheets have been read, and then judges the page again. Without any, the yes stands.
func (p input) afterSheets(yes Result, reply *Reply) Result {
	wanted, fetch := p.sheets.wanted, reply.sheets
	if len(wanted) == 0 || !yes.Met && yes.later == nil || fetch == nil {
		return yes
	}
	p.raw, p.Part = p.Copy(), nil
	return Result{Name: yes.Name, Memory: Memory{Likeness: yes.Likeness}, later: func(ctx context.Context) (Result, error) {
		if p.sheets = (&sheets{text: fetch(ctx, wanted)}); len(p.sheets.text) == 0 {
			return yes, ctx.Err()
		}
		again, err := document.Read(ctx, p.raw, func(ctx context.Context, d *document.Document) (r Result, err error) {
			if p.Part, err = p.question.narrow(ctx, d); err == nil {
				r, err = p.judgeAll(func(p *input) (Result, error) { return p.judge(ctx) })
			}
			return r.tidy(), err
		})
		if again.Met {
			return yes.unsure(again.doubt), err
		}
		again.fleeting = true // a sheet may change while the page does not
		return again, err
	}}
}

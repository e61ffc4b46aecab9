package question

import (
	"context"
	"fmt"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/problem"
	"apollobar/internal/shop"
)

// judge has the condition judge the part. Where a shop's structured data will not do, it first finds the part of
// the page to read: if it may Guess, or beside other conditions, since one selector could not serve them all.
func (p *input) judge(ctx context.Context) (Result, error) {
	c, alone := p.clause, len(p.question.clauses) == 1
	if alone && !p.options.Guess || c.find == nil || p.asPage(ctx) != nil || !p.isWholePage() {
		return p.judgeUpgraded(ctx)
	}
	page := p.product(ctx)
	var found Found
	if p.options.Guess {
		found.Variants = page.Variants()
	}
	if find, ok := c.find(page); ok {
		narrowed := *p
		narrowed.Part, narrowed.question.clauses = new(*p.Part), []clause{c}
		(&Found{Find: find}).Keys(narrowed.question.Set)
		if selectNarrowing.narrow(ctx, narrowed.Part, find.Select) == nil {
			if r, err := c.judge(ctx, &narrowed); err == nil && alone {
				found.Find, r.Found = find, &found
				return r, nil
			} else if err == nil {
				return r, nil
			}
		}
	}
	r, err := c.judge(ctx, p)
	if found.Variants != nil {
		r.Found = &found
	}
	return r, err
}

// isWholePage reports whether the part is HTML in which nothing has been picked.
func (p *input) isWholePage() bool {
	return !p.IsSelected() && !p.FewLines && p.Nodes != nil && p.Format == document.HTML
}

// product reads the part as the offer of one product.
func (p *input) product(ctx context.Context) *shop.Page {
	// The address that was reached has no fragment, or that of another watch which shares the page.
	address, _, _ := strings.Cut(p.URL, "#")
	if _, fragment, ok := strings.Cut(p.question.URL(), "#"); ok {
		address += "#" + fragment
	}
	var page *shop.Page
	switch {
	case p.Values != nil:
		page = shop.InJSON(ctx, p.Values, address)
	case p.Nodes != nil:
		page = shop.InPage(ctx, p.Root, address, p.Nodes...)
	default:
		// What is not JSON simply has no structured data.
		values, _ := jq.Decode(p.Body)
		page = shop.InJSON(ctx, values, address)
	}
	page.Variant, page.Decimal = p.question.Get("variant"), p.question.Get("decimal")
	page.Sheets = p.sheets.text
	return page
}

// withBestCure gives an error in a product's data the line to add, if the page shows the wanted thing.
func (p *input) withBestCure(err error, page *shop.Page) error {
	failure := problem.From(err)
	if find, ok := p.clause.find(page); ok && p.isWholePage() {
		cure := fmt.Sprintf("add {select: '%s'}", find.Select)
		if find.Decimal != "" {
			cure += fmt.Sprintf(" and {decimal: %q}", find.Decimal)
		}
		return failure.WithCure("%s to read %s on the page", cure, find.Shows)
	}
	if p.MayNeedBrowser() && (failure.Class == shop.ClassNoData || failure.Class == shop.ClassPlaceholder) {
		return failure.WithCure("%s, or add {render: true} if a script fills the page in", failure.Cure)
	}
	return err
}

func titled(name, text string) string {
	if name == "" {
		return text
	}
	return name + ": " + text
}

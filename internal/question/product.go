package question

import (
	"context"
	"fmt"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/document/prose"
	"apollobar/internal/problem"
	"apollobar/internal/shop"
)

// Found is what a first look at a shop's page turned up.
type Found struct {
	// Find is the part that was read in place of the structured data. It is zero if that would do.
	shop.Find
	Variants []shop.Variant `json:"variants,omitempty"`
}

// Keys calls set with each key that the watch needs in order to go on reading that part.
func (f *Found) Keys(set func(key, value string)) {
	if f.Select != "" {
		set("select", f.Select)
	}
	if f.Decimal != "" {
		set("decimal", f.Decimal)
	}
}

// judge has the condition judge the part. If the question may Guess, and a
// shop's structured data will not do, it first finds the part of the page to read.
func (p *input) judge(ctx context.Context) (Verdict, error) {
	c := p.question.condition()
	if !p.question.Guess || c.find == nil || p.asPage(ctx) != nil || !p.isWholePage() {
		return c.judge(ctx, p)
	}
	page := p.product()
	find, ok := c.find(page)
	if ok {
		narrowed := *p
		narrowed.Part = new(*p.Part)
		(&Found{Find: find}).Keys(narrowed.question.set)
		narrowed.goal = narrowed.question.Condition
		if selectNarrowing.narrow(ctx, narrowed.Part, find.Select) == nil {
			if v, err := c.judge(ctx, &narrowed); err == nil {
				v.Found = &Found{Find: find, Variants: page.Variants()}
				return v, nil
			}
		}
	}
	v, err := c.judge(ctx, p)
	if variants := page.Variants(); variants != nil && err == nil {
		v.Found = &Found{Variants: variants}
	}
	return v, err
}

// isWholePage reports whether the part is HTML in which nothing has been picked.
func (p *input) isWholePage() bool {
	return !p.IsSelected() && p.Nodes != nil && p.Format == document.HTML
}

// product reads the part as the offer of one product.
func (p *input) product() *shop.Page {
	var page *shop.Page
	switch {
	case p.Values != nil:
		page = shop.InJSON(p.Values, p.URL)
	case p.Nodes != nil:
		page = shop.InPage(p.Root, p.URL, p.Nodes...)
	default:
		// What is not JSON simply has no structured data.
		values, _ := jq.Decode(p.Body)
		page = shop.InJSON(values, p.URL)
	}
	page.Variant, page.Decimal = p.question.Value("variant"), p.goal.Decimal
	return page
}

// withBestCure gives an error in a product's data the line to add, if the page shows the wanted thing.
func (p *input) withBestCure(err error, page *shop.Page) error {
	failure := problem.From(err)
	if find, ok := p.question.condition().find(page); ok && p.isWholePage() {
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

// list joins the first few items, and counts the rest.
func list(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", prose.Start(strings.Join(items[:most], ", "), 300), len(items)-most)
	}
	return prose.Start(strings.Join(items, ", "), 300)
}

package question

import (
	"context"
	"fmt"
	"net/http"

	"apollobar/internal/document"
	"apollobar/internal/files/setting"
	"apollobar/internal/problem"
	"apollobar/internal/source/fetch"
)

var existsCondition = &Condition{
	Kind: Kind{
		Key: setting.Key{Name: "exists", Help: "resolve when the address answers with a page", Takes: setting.Switch, Hint: "For an address that is “not found” today."},
		fits: func(q Question) *problem.Problem {
			if q.Source() != urlSource {
				return problem.Of("exists", "exists goes with url, not with %s; for a file, write {run: test -e FILE}", q.Source().Name)
			}
			return nil
		},
	},
	Offer: "The page goes live", Title: "The page is live on SITE",
	describe: func(clause, subject) string { return "the page exists" },
	byStatus: judgeStatus,
}

func judgeStatus(ctx context.Context, p *fetched) (Result, error) {
	missing := p.Status == http.StatusNotFound || p.Status == http.StatusGone
	if !p.OK() && !missing {
		return Result{}, p.badStatus(ctx)
	}
	wrongPage := p.screen(ctx)
	switch {
	case wrongPage != nil && !isOfClass(wrongPage, document.ErrorPage):
		return Result{}, queueIsUnsure(wrongPage)
	case !fetch.SamePage(p.asked, p.URL):
		return Result{Seen: "redirects to " + fetch.Show(p.URL), Why: "the address redirects to another page, which means not yet"}, nil
	case missing:
		return Result{Seen: p.status(), Why: "the address answers " + p.status() + ", which means not yet"}, nil
	case p.BodyErr != nil && !isOfClass(p.BodyErr, fetch.TooLarge().Class):
		return Result{}, p.BodyErr
	case wrongPage != nil:
		return Result{Seen: p.status() + ", with an error page", Why: "the address answers with an error page, which means not yet"}, nil
	}
	return Result{
		Met:      true,
		Seen:     p.status(),
		Why:      "the address answers " + p.status(),
		Evidence: fmt.Sprintf("%s now answers %s.", fetch.Show(p.asked), p.status()),
	}, nil
}

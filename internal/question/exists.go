package question

import (
	"context"
	"fmt"
	"net/http"

	"apollobar/internal/document"
	"apollobar/internal/problem"
	"apollobar/internal/source/fetch"
)

var existsCondition = &Condition{
	About: About{
		Safe: true,
		Key:  Key{Name: "exists", Help: "resolve when the address answers with a page", Takes: Switch, Hint: "For an address that is “not found” today."},
		fits: func(q Question) *problem.Problem {
			if q.Source() != urlSource {
				return problem.Of("exists", "exists goes with url, not with %s; for a file, write {run: test -e FILE}", q.Source().Name)
			}
			return nil
		},
	},
	Offer: "The page goes live", Title: "The page is live on SITE",
	describe: func(Goal, subject) string { return "the page exists" },
	glance:   glanceExists,
}

func glanceExists(ctx context.Context, p *fetched) (Verdict, error) {
	missing := p.Status == http.StatusNotFound || p.Status == http.StatusGone
	if !p.OK() && !missing {
		return Verdict{}, p.badStatus(ctx)
	}
	standIn := p.screen(ctx)
	switch {
	case standIn != nil && !isOfClass(standIn, document.ErrorPage):
		return Verdict{}, standIn
	case !fetch.SamePage(p.asked, p.URL):
		return Verdict{Seen: "redirects to " + fetch.Show(p.URL), Why: "the address redirects to another page, which means not yet"}, nil
	case missing:
		return Verdict{Seen: p.status(), Why: "the address answers " + p.status() + ", which means not yet"}, nil
	case p.BodyErr != nil && !isOfClass(p.BodyErr, fetch.TooLarge().Class):
		return Verdict{}, p.BodyErr
	case standIn != nil:
		return Verdict{Seen: p.status() + ", with an error page", Why: "the address answers with an error page, which means not yet"}, nil
	}
	return Verdict{
		Met:      true,
		Seen:     p.status(),
		Why:      "the address answers " + p.status(),
		Evidence: fmt.Sprintf("%s now answers %s.", fetch.Show(p.asked), p.status()),
	}, nil
}

package shopfront

import (
	"slices"
	"strings"

	"apollobar/internal/plain"
	"apollobar/internal/shop/offer"
)

// The most bytes in a stock line, and the most words in one clause of it.
const (
	maxStockLine   = 200
	maxClauseWords = 9
)

var (
	clauseEnd = plain.Pattern(`[.,;!|()•·]| [-–—] `)
	// lastDate finds the date that ends a text, as words gives it.
	lastDate = plain.Pattern(` (?:\d\d? \d\d? 20\d\d |20\d\d \d\d \d\d |(?:\d\d?\pL{0,2} (?:de )?)?` +
		`(?:jan|gen|ene|f[eé][bv]|m[aä]r|maa|a[bpv]r|ma[igy]|mei|ju[iln]|giu|lug|a[ugo][goû]|se[pt]|o[ckut]t|nov|d[eéi][cz])\pL* ` +
		`(?:\d\d?\pL{0,2} )?(?:(?:de )?20\d\d )?)$`)
)

// stockOf returns what a stock line says, and whether vaguely. Bad news anywhere in it outweighs good.
func stockOf(text string) (stock offer.Stock, vague bool) {
	if len(text) > maxStockLine || strings.ContainsAny(text, "?{") {
		return offer.Unknown, false
	}
	if whole := words(text); slices.Contains(sold, whole) {
		return offer.SoldOut, false
	} else if isAvailableFromDate(whole) {
		// The date may have passed.
		return offer.Later, true
	}
	for i, clause := range clauseEnd().Split(text, -1) {
		c, v := stockOfClause(words(clause))
		// After other words, a bare "available" is said of those. After "in stock", "can be backordered" is said of larger orders.
		isRemark := v && (c == offer.InStock && i > 0 || c == offer.Later && stock == offer.InStock && !vague && possible.in(words(clause)))
		if c > stock && !isRemark {
			stock, vague = c, v
		}
	}
	return stock, vague
}

// isAvailableFromDate reports whether text, as words gives it, is like "available from 4 May".
// A span of dates is not: it says when a show runs, or an offer holds.
func isAvailableFromDate(text string) bool {
	rest, offered := available.cut(text)
	if !offered {
		return false
	}
	at := lastDate().FindStringIndex(rest)
	if at == nil {
		return false
	}
	lead := rest[:at[0]+1]
	return dateWords.in(lead) && !strings.ContainsAny(lead, "0123456789") && slices.Concat(dateWords, fillers).covers(lead)
}

func stockOfClause(clause string) (stock offer.Stock, vague bool) {
	// A longer sentence may be about anything, unless it names the product.
	if count := strings.Count(clause, " ") - 1; count > maxClauseWords && (count > 2*maxClauseWords || !thisProduct.in(clause) || !soldOut.in(clause)) {
		return offer.Unknown, false
	}
	rest, stocked := inStock.cut(clause)
	offered := false
	if !stocked {
		rest, offered = available.cut(clause)
	}
	affirmed, negated := negations.cut(rest)
	if (stocked || offered) && !negated && fillers.covers(rest) && !soldOut.in(clause) {
		return offer.InStock, offered
	}
	if otherMatter.in(clause) || inPerson.in(clause) && (!online.in(clause) || stocked || offered) {
		return offer.Unknown, false
	}
	if rest, found := soldOut.cut(clause); found {
		return offer.SoldOut, !fillers.covers(rest)
	}
	if partly.in(clause) && (!stocked || !negated) {
		return offer.Unknown, false
	}
	if rest, found := later.cut(rest); found {
		rest, _ = future.cut(rest)
		return offer.Later, !fillers.covers(rest)
	}
	if rest, found := unavailable.cut(clause); found && fillers.covers(rest) {
		return offer.SoldOut, strings.TrimSpace(rest) == ""
	}
	switch {
	case stocked && negated:
		return offer.SoldOut, !fillers.covers(affirmed)
	case stocked && future.in(rest):
		return offer.Later, false
	case offered && negated && fillers.covers(affirmed):
		return offer.SoldOut, strings.TrimSpace(affirmed) == ""
	case offered && !negated && sellers.in(rest):
		return offer.InStock, true
	}
	return offer.Unknown, false
}

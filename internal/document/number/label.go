package number

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// window is how many bytes on each side of a figure can say something about it.
const window = 48

type labelPatterns struct {
	extraBefore, extraAfter, free, former, listed, rate, count, scale, finelyPriced, rangeDash *regexp.Regexp
}

var labels = sync.OnceValue(func() labelPatterns {
	before := func(words string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|\PL)(?:` + words + `)\.?[ \n]?:?[ \n]?$`)
	}
	after := func(words string) *regexp.Regexp { return regexp.MustCompile(`^ ?(?:` + words + `)(?:$|[^\pL:])`) }
	return labelPatterns{
		extraBefore: before(`save(?: up to)?|savings?|you saved|discount|coupon|shipping|delivery|postage|deposit|` +
			`(?:orders?|shipping|delivery) (?:over|above)|sparen|sparst|spare|ersparnis|rabatt|versand(?:kosten)?|zzgl|` +
			`économisez|économie|livraison|ahorras?|ahorro|envío|risparmi[ao]?|bespaar`),
		extraAfter: after(`(?i:off|cashback|de réduction|de descuento|korting):?|savings|(?:in )?rewards|discount|coupon|shipping|delivery|postage|deposit|Rabatt|Versand`),
		free:       before(`free (?:shipping|delivery|postage)`),
		former:     before(`was|were|old price|originally|compare at|previously|reduced from|instead of|statt|vorher|avant|au lieu de|antes|anziché`),
		listed:     before(`rrp|msrp|list|(?:list|regular|original|typical) price|reg|uvp`),
		rate:       after(`(?i)(?:/ ?|per |pro |par )(?:\d+ ?)?\pL+|an? (?:month|week|day|year)|monthly|mtl|im monat`),
		count:      after(`(?i)(?:business |working |customer )?(?:left|remaining|available|in stock|sold|items?|units?|reviews?|ratings?|stars?|out of|hours?|days?|weeks?|months?|years?)`),
		scale:      regexp.MustCompile(`^(?i) ?(?:/|of|out of) ?$`),
		// Fuel and power are priced to a tenth of a cent.
		finelyPriced: after(`(?i)(?:/ ?|per |pro |par |a )(?:l|lit(?:er|re|ro)|gal(?:lon)?|kwh)`),
		rangeDash:    regexp.MustCompile(`^(?i) ?(?:[-—~]|to|bis|à) ?$`),
	}
})

// shareRanges gives both ends of "10-20 €" and "$10-20" the currency.
func shareRanges(text string, figures []Figure) {
	for i := 1; i < len(figures); i++ {
		low, high := &figures[i-1], &figures[i]
		if !low.Percent && !high.Percent && labels().rangeDash.MatchString(between(text, low.end, high.start)) {
			low.Currency, high.Currency = max(low.Currency, high.Currency), max(low.Currency, high.Currency)
		}
	}
}

// label gives each figure its role.
func label(text string, figures []Figure) {
	l := labels()
	for i := range figures {
		f := &figures[i]
		from, to := max(0, f.start-window), min(len(text), f.end+window)
		if i > 0 {
			from = max(from, figures[i-1].end)
		}
		before, after := between(text, from, f.start), text[f.end:to]
		switch {
		case i > 0 && f.Currency == "" && l.scale.MatchString(before):
			f.Role = scale
		case l.extraBefore.MatchString(before) && !l.free.MatchString(before), l.extraAfter.MatchString(after),
			i > 0 && f.Currency != "" && strings.TrimSpace(before) == "+":
			f.Role = Extra
		case l.former.MatchString(before):
			f.Role = Former
		case l.listed.MatchString(before):
			f.Role = listed
		case l.rate.MatchString(after), isInstalment(before):
			f.Role = Rate
		case f.Currency == "" && l.count.MatchString(after):
			f.Role = Count
		}
		if i > 0 && l.rangeDash.MatchString(before) {
			// Both ends of "save $5-$10" and "$5-$10 off" are savings, but not of "$299 - $10 off".
			low := &figures[i-1]
			rises := slices.Compare(low.Readings, f.Readings) < 0 && low.Percent == f.Percent
			if rises && (low.Role == Extra || f.Role == Extra) {
				low.Role, f.Role = Extra, Extra
			}
		}
	}
}

// isInstalment reports whether the words before a figure end as in "4 × $25" or "4 payments of $25".
func isInstalment(before string) bool {
	before = strings.ToLower(strings.TrimSpace(before))
	return before == "x" || before == "×" || before == "x de" || strings.HasSuffix(before, "payments of")
}

// between returns text[from:to], and "" where two figures share a currency and so overlap.
func between(text string, from, to int) string { return text[min(from, to):to] }

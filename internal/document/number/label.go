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
	extraBefore, extraAfter, free, lowest, former, regular, untaxedBefore, untaxedAfter          *regexp.Regexp
	instalmentBefore, instalmentAfter, rate, count, wait, rating, scale, finelyPriced, rangeDash *regexp.Regexp
}

var labels = sync.OnceValue(func() labelPatterns {
	before := func(words string) *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|\PL)(?:` + words + `)\.?[ \n]?:?[ \n]?$`)
	}
	after := func(words string) *regexp.Regexp { return regexp.MustCompile(`^\*? ?(?:` + words + `)(?:$|[^\pL:])`) }
	const (
		delivery = `shipping|delivery|postage|versand\pL*|lieferung|livraison|envío|spedizione|verzending|frete|portes|dostawa|frakt`
		untaxed  = `(?:ex|exc|excl|excluding|exkl|zzgl|without|ohne|sin|sem|bez)\.? (?:\d+ ?% )?(?:vat|tax|gst|mwst|ust|btw|moms|iva|dph)|hors taxes?|iva esclusa|netto`
		lowest   = `lowest|niedrigste|günstigste|bestpreis|plus bas|más bajo|più basso|mais baixo|laagste|najniższa|nejnižší|lägsta|laveste|alin`
		period   = `mo|mth|month|wk|week|yr|year|monat|mois|mes|mese|mês|maand|mnd|mån|mies`
	)
	return labelPatterns{
		extraBefore: before(`save(?: up to)?|savings?|you saved|discount|coupon|deposit|earn|spend|zzgl|` + delivery + `|` +
			`orders?(?: of| over| above| from)|orders|(?:` + delivery + `)(?: \pL+){0,3} (?:over|above|from|ab|dès|à partir de|desde|a partir de|oltre|sopra(?: i)?|acima de|boven|vanaf|od|över)|` +
			`sparen|sparst|spare|ersparnis|rabatt|économisez|économie|ahorras?|ahorro|risparmi[ao]?|bespaar|economize|oszczędzasz|taniej o`),
		extraAfter: after(`(?i:off|cashback|de réduction|de descuento|korting):?|savings|(?:in )?rewards|discount|coupon|shipping|delivery|postage|deposit|Pfand|Rabatt|Versand|(?:Shipping|Delivery|Postage)[^\pL:]*$`),
		free:       before(`free (?:shipping|delivery|postage)`),
		// In the EU, a reduced price must be shown with the lowest of the last 30 days.
		lowest: regexp.MustCompile(`(?i)(?:(?:` + lowest + `).*\b30\b|\b30\b.*(?:` + lowest + `))[^\n\d]*(?::[ \n` + seam + `]?| )$`),
		former: before(`was|were|old price|originally|compare at|previously|reduced from|instead of|statt|vorher|avant|au lieu de|antes|anziché|` +
			`rrp|msrp|srp|uvp|pvpr|(?:recommended|suggested)(?: retail)? price|unverb\pL*\.? preisempf\pL*|prix conseillé|ancien prix|prezzo consigliato|(?:precio|pvp) recomendado|adviesprijs`),
		regular:          before(`list|(?:list|regular|original|typical) price|reg`),
		untaxedBefore:    regexp.MustCompile(`(?i)(?:^|\PL)(?:` + untaxed + `)\.?:[ \n]?$`),
		untaxedAfter:     after(`\(?(?:(?i:` + untaxed + `)|HT)`),
		instalmentBefore: regexp.MustCompile(`(?i)(?:^ ?(?:x|×|x de)|(?:payments|install?ments) of|raten (?:à|von|zu)|fois|cuotas de|rate da|rat[ay] od) ?$`),
		instalmentAfter:  after(`(?i)(?:/ ?|per |pro |par |al |a |an |every |im )(?:` + period + `)|monthly|mtl|monatlich|p/m|(?:with|mit|avec|con) (?:affirm|klarna|afterpay|clearpay)`),
		rate:             after(`(?i)(?:/ ?|per |pro |par )(?:\d+ ?)?\pL+|a day`),
		count:            after(`(?i)(?:business |working )?(?:left|remaining|available|in stock|sold|items?|units?|out of|hours?|days?|weeks?|months?|years?)`),
		wait:             before(`(?:ships|shipped|dispatch\pL*|deliver\pL*|arrives|back|lieferbar|lieferzeit|expédié|livré|entrega|consegna|levertijd|` + delivery + `):?(?: (?:in|within|sous|en))?`),
		rating:           after(`(?i)(?:customer )?(?:reviews?|ratings?|stars?|out of 5 stars|bewertungen|sterne|avis|reseñas|recensioni)`),
		scale:            regexp.MustCompile(`^(?i) ?(?:/|of|out of) ?$`),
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
		case f.Currency == "" && !f.Percent && l.wait.MatchString(before):
			f.Role = Remark
		case l.extraBefore.MatchString(before) && !l.free.MatchString(before), l.extraAfter.MatchString(after),
			i > 0 && f.Currency != "" && strings.TrimSpace(before) == "+":
			f.Role = Extra
		case f.Currency != "" && strings.Contains(before+figures[max(0, i-1)].Text, "30") && l.lowest.MatchString(text[max(0, f.start-2*window):f.start]):
			f.Role = Extra
		case l.former.MatchString(before):
			f.Role = Former
		case l.regular.MatchString(before):
			f.Role = Regular
		case l.instalmentAfter.MatchString(after), l.instalmentBefore.MatchString(before):
			f.Role = Instalment
		case l.rate.MatchString(after):
			f.Role = Rate
		case l.untaxedAfter.MatchString(after), l.untaxedBefore.MatchString(before):
			f.Role = Untaxed
		case f.Currency == "" && l.rating.MatchString(after):
			f.Role = Remark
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

// between returns text[from:to], and "" where two figures share a currency and so overlap.
func between(text string, from, to int) string { return text[min(from, to):to] }

package judge

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/number"
	"apollobar/internal/document/prose"
	"apollobar/internal/watch"
)

// figures returns the numbers that the part could be about: at least one.
func (p *part) figures(text string, t threshold) ([]number.Figure, error) {
	values := p.results
	switch {
	case values != nil:
	case p.nodes != nil:
		return p.readFigures(markup.Figures(p.nodes...), t)
	case p.format == jsonFormat || isJSON(text):
		var err error
		if values, err = jq.Decode(p.body); err != nil {
			return nil, errorf("not JSON", "%s is not readable JSON (%v); check the address", p.name(), err)
		}
	default:
		return p.readFigures(text, t)
	}
	var figures []number.Figure
	for _, value := range flatten(values) {
		switch value := value.(type) {
		case string:
			read, err := p.readFigures(prose.Clean(value), t)
			if err != nil {
				return nil, err
			}
			figures = append(figures, read...)
		case nil:
		default:
			f, ok := exactFigure(jq.Text(value))
			if !ok {
				return nil, errorf(causeNoNumber, "%s is %s, not a number; make jq give just the one number", p.name(), quote(f.Text))
			}
			// An API gives 0 or -1 for no price.
			if value := f.Readings[0]; !p.isOutput() && aboutPrice().MatchString(p.program) && (t.isPlaceholder(value) || t.isPlaceholder(value+1)) {
				return nil, p.placeholderPrice(f.Text)
			}
			figures = append(figures, f)
		}
	}
	if len(figures) == 0 {
		return nil, errorf(causeNoNumber, "%s has no number: it is %s; make jq give just the one number", p.name(), quote(text))
	}
	return figures, nil
}

// flatten returns values with each array replaced by its items.
func flatten(values []any) []any {
	var flat []any
	for _, value := range values {
		if items, ok := value.([]any); ok {
			flat = append(flat, items...)
		} else {
			flat = append(flat, value)
		}
	}
	return flat
}

// exactFigure reads a JSON number, which has only one meaning.
func exactFigure(text string) (number.Figure, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return number.Figure{Text: text, Readings: []float64{value}}, err == nil && json.Valid([]byte(text)) && math.Abs(value) < math.MaxFloat64
}

var (
	aboutPrice  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)price|preis|prix|precio|prezzo`) })
	aboutNoSale = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)sold out|out of stock|unavailable|not available|coming soon|` +
			`ausverkauft|nicht (?:verfügbar|lieferbar)|épuisé|indisponible|rupture de stock|agotado|esgotado|esaurito|uitverkocht`)
	})
)

func (p *part) readFigures(text string, t threshold) ([]number.Figure, error) {
	figures, err := number.Read(text, t.Decimal)
	switch {
	case garbledNumber().MatchString(text):
		return nil, p.wrongEncoding("the number in " + quote(text) + " may be misread")
	case err != nil:
		return nil, errorf(causeAmbiguous, "%s %v; %s", p.name(), err, p.narrowerCure())
	case text == "" && p.nodes != nil:
		return nil, errorf(causeNoNumber, "%s is all crossed out; make select pick the current price", p.name())
	case len(figures) == 0:
		if err := p.unfinished(text); err != nil {
			return nil, err
		}
		return nil, errorf(causeNoNumber, "%s has no number: it reads %s; %s", p.name(), quote(text), p.narrowerCure())
	}
	wantsPrice := aboutPrice().MatchString(p.selector + " " + p.program + " " + text)
	noSale := !p.isOutput() && aboutNoSale().MatchString(text)
	if isCount := func(f number.Figure) bool { return f.Role == number.Count }; wantsPrice && !isCount(figures[0]) {
		figures = slices.DeleteFunc(figures, isCount)
	}
	if !slices.ContainsFunc(figures, func(f number.Figure) bool { return f.Role != number.Former || f.Currency == "" }) {
		return nil, errorf(causeNoNumber, "%s reads %s, which is only an old price; %s", p.name(), quote(text), p.narrowerCure())
	}
	for _, f := range figures {
		if t.Kind == watch.Below && t.Number > 0 && (p.isDecoy(f, t, wantsPrice) || noSale && f.Currency == "") {
			return nil, errorf(causeNoNumber, "%s reads %s, where %s is not the price; %s", p.name(), quote(text), quote(f.Text), p.narrowerCure())
		}
		looksLikePrice := f.Currency != "" || wantsPrice || strings.HasSuffix(f.Text, ".00") || strings.HasSuffix(f.Text, ",00")
		if looksLikePrice && !p.isOutput() && slices.ContainsFunc(f.Readings, t.isPlaceholder) {
			return nil, p.placeholderPrice(f.Text)
		}
	}
	return figures, nil
}

// isDecoy reports whether f is one of the small numbers that are left where a price has gone, and that would pass for a fall in it.
func (p *part) isDecoy(f number.Figure, t threshold, wantsPrice bool) bool {
	reduction := f.Role == number.Extra || !p.isOutput() && slices.ContainsFunc(f.Readings, math.Signbit)
	return reduction && (f.Currency != "" || f.Percent) ||
		f.Percent && (t.Number > 100 || wantsPrice) ||
		f.Role == number.Count && wantsPrice
}

func (p *part) placeholderPrice(price string) error {
	cure := "to wait for a real 0, use below: 0.01"
	if p.mayNeedBrowser() {
		cure = "add render: true if a script fills it in, or " + cure
	}
	return errorf("placeholder price", "the price is %s, which shops show when they have none; %s", quote(price), cure)
}

package question

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/document/number"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/shop"
)

// figures returns the numbers that the part could be about: at least one.
func (p *input) figures(text string, t threshold) ([]number.Figure, error) {
	values := p.Values
	switch {
	case p.FewLines && p.Nodes == nil:
		return p.readFigures(text, t)
	case values != nil:
	case p.Nodes != nil:
		return p.readFigures(p.Figures(), t)
	case p.Format == document.JSON || document.IsJSON(text):
		var err error
		if values, err = jq.Decode(p.Body); err != nil {
			return nil, problem.Errorf("not JSON", "%s is not readable JSON (%v); check the address", p.Name(), err)
		}
	default:
		return p.readFigures(text, t)
	}
	var figures []number.Figure
	for _, value := range document.Flatten(values) {
		switch value := value.(type) {
		case string:
			read, err := p.readFigures(p.WithoutIgnored(prose.Clean(value)), t)
			if err != nil {
				return nil, err
			}
			figures = append(figures, read...)
		case nil:
		default:
			f, ok := exactFigure(jq.Text(value))
			if !ok {
				return nil, problem.Errorf(causeNoNumber, "%s is %s, not a number; make {jq} give just the one number", p.Name(), quote(f.Text))
			}
			// An API gives 0 or -1 for no price.
			if value := f.Readings[0]; !p.IsOutput() && aboutPrice().MatchString(p.Expression) && (t.isPlaceholder(value) || t.isPlaceholder(value+1)) {
				return nil, p.placeholderPrice(f.Text)
			}
			figures = append(figures, f)
		}
	}
	if len(figures) == 0 {
		return nil, problem.Errorf(causeNoNumber, "%s has no number: it is %s; make {jq} give just the one number", p.Name(), quote(text))
	}
	return figures, nil
}

// exactFigure reads a JSON number, which has only one meaning.
func exactFigure(text string) (number.Figure, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return number.Figure{Text: text, Readings: []float64{value}}, err == nil && json.Valid([]byte(text)) && math.Abs(value) < math.MaxFloat64
}

var (
	aboutPrice  = plain.Pattern(`(?i)price|preis|prix|precio|prezzo`)
	aboutNoSale = plain.Pattern(`(?i)sold out|out of stock|unavailable|not available|coming soon|` +
		`ausverkauft|nicht (?:verfügbar|lieferbar)|épuisé|indisponible|rupture de stock|agotado|esgotado|esaurito|uitverkocht`)
)

func (p *input) readFigures(text string, t threshold) ([]number.Figure, error) {
	figures, err := number.Read(text, p.question.Get("decimal"))
	switch {
	case err != nil:
		return nil, problem.Errorf(causeAmbiguous, "%s %v; %s", p.Name(), err, p.narrowerCure())
	case text == "" && p.FewLines:
		return nil, problem.Errorf(causeNoNumber, "no line matches keep_lines, so there is no number; check {keep_lines} against the text")
	case text == "" && p.Nodes != nil:
		return nil, problem.Errorf(causeNoNumber, "%s is all crossed out; make {select} pick the current price", p.Name())
	case len(figures) == 0:
		return nil, problem.Errorf(causeNoNumber, "%s has no number: it reads %s; %s", p.Name(), quote(text), p.narrowerCure())
	}
	wantsPrice := aboutPrice().MatchString(p.Expression + " " + text)
	noSale := !p.IsOutput() && aboutNoSale().MatchString(text)
	if isCount := func(f number.Figure) bool { return f.Role == number.Count || f.Role == number.Remark }; wantsPrice && !isCount(figures[0]) {
		figures = slices.DeleteFunc(figures, isCount)
	}
	if !slices.ContainsFunc(figures, func(f number.Figure) bool { return f.Role != number.Former || f.Currency == "" }) {
		return nil, problem.Errorf(causeNoNumber, "%s reads %s, which is only an old price; %s", p.Name(), quote(text), p.narrowerCure())
	}
	for _, f := range figures {
		if t.isBelow() && t.number > 0 && (p.isDecoy(f, t, wantsPrice) || noSale && f.Currency == "") {
			return nil, problem.Errorf(causeNoNumber, "%s reads %s, where %s is not the price; %s", p.Name(), quote(text), quote(f.Text), p.narrowerCure())
		}
		looksLikePrice := f.Currency != "" || wantsPrice || strings.HasSuffix(f.Text, ".00") || strings.HasSuffix(f.Text, ",00")
		if looksLikePrice && !p.IsOutput() && slices.ContainsFunc(f.Readings, t.isPlaceholder) {
			return nil, p.placeholderPrice(f.Text)
		}
	}
	return figures, nil
}

// isDecoy reports whether f is one of the small numbers that are left where a price has gone, and that would pass for a fall in it.
func (p *input) isDecoy(f number.Figure, t threshold, wantsPrice bool) bool {
	reduction := f.Role == number.Extra || !p.IsOutput() && slices.ContainsFunc(f.Readings, math.Signbit)
	// With nothing remembered, only the threshold's size shows whether a plan by the month or a wait in days is what is watched.
	isFarLess := p.was.Figure == "" && len(f.Readings) > 0 && f.Value() < t.number/2
	return isFarLess && !p.IsOutput() && (f.Role == number.Instalment && f.Currency != "" || f.Role == number.Remark) ||
		reduction && (f.Currency != "" || f.Percent) ||
		f.Percent && (t.number > 100 || wantsPrice) ||
		(f.Role == number.Count || f.Role == number.Remark) && wantsPrice
}

func (p *input) placeholderPrice(price string) error {
	cure := "to wait for a real 0, use {below: 0.01}"
	if p.MayNeedBrowser() {
		cure = "add {render: true} if a script fills it in, or " + cure
	}
	return problem.Errorf(shop.ClassPlaceholder, "the price is %s, which shops show when they have none; %s", quote(price), cure)
}

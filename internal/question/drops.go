package question

import (
	"context"
	"fmt"
	"math"
	"strings"
	"unicode"

	"apollobar/internal/document/number"
	"apollobar/internal/problem"
	"apollobar/internal/shop"
)

var dropsCondition = &Condition{
	About: About{Safe: true, Options: []*Key{decimalKey}, Key: Key{
		Name: "drops", Help: "resolve when the price is lower than at the first check, at all or by this `amount`, such as 10% or 20", Takes: SwitchOrText,
		Aliases: []string{"drop", "falls", "price_drop"}, Example: "10%", Label: "By at least", Blank: "Any amount", Hint: "An amount such as 20, or a share such as 10%.",
	}},
	Traits: Traits{Baseline: true, Numeric: true, Product: true},
	Offer:  "The price drops", Title: "A lower price on SITE",
	parse: parseDrop,
	describe: func(g Goal, of subject) string {
		if g.Text == "" {
			return of.number + " drops"
		}
		return of.number + " drops by " + g.Text + " or more"
	},
	find:      (*shop.Page).FindPrice,
	judge:     judgeDrop,
	unchanged: "the price has not dropped",
}

// parseDrop leaves one spelling of the amount in Text, so that 10% and 10 are two questions, and 10 and $10.00 are one.
func parseDrop(g *Goal) *problem.Problem {
	typed := strings.TrimSpace(g.Text)
	if on, isSwitch := ParseSwitch(typed); on || typed == "" {
		g.Text = ""
		return nil
	} else if isSwitch {
		return problem.Of("drops", "drops: %s is no condition; write true, or an amount such as 10%% or 20", typed)
	}
	amount, mistake := parseThreshold("drops", typed, g.Decimal)
	if mistake != nil {
		return mistake.WithCure("write true, or an amount such as 10%% or 20")
	}
	if g.Percent = strings.HasSuffix(typed, "%"); amount <= 0 || g.Percent && amount >= 100 {
		return problem.Of("drops", "a price cannot drop by %s; write true for any drop, or an amount such as 10%% or 20", Shown(typed))
	}
	if g.Number, g.Text = amount, number.Format(amount); g.Percent {
		g.Text += "%"
	}
	return nil
}

// startingPrice is the one that a drop is measured from: that of the first clean check, or the last that was told.
type startingPrice struct {
	Value    float64 `json:"value"`
	Text     string  `json:"text"`
	Currency string  `json:"currency,omitempty"`
}

func judgeDrop(ctx context.Context, p *input) (Verdict, error) {
	start := stateOf[startingPrice](p.old)
	// What would pass for a fall below the starting price is refused, and a price of 0 always is.
	r, err := p.read(ctx, threshold{Kind: "below", Number: max(start.Value, 2)})
	if err != nil {
		return Verdict{}, err
	}
	now, err := p.onePrice(r)
	if err != nil {
		return Verdict{}, r.doubt(err)
	}
	v := Verdict{Value: &now.Value, Baseline: p.old}
	switch fell := start.Value - now.Value; {
	case start.Text == "":
		v.Baseline, v.Why = baselineOf(now), "this first check sets the price to beat, "+now.Text
	case isOtherCurrency(start.Currency, now.Currency):
		return Verdict{}, problem.Errorf("other currency", "the price was %s and is now %s, in another currency; "+
			"watch an address that keeps to one currency, or remove the watch and add it again", quote(start.Text), quote(now.Text))
	case fell <= 0:
		v.Why = fmt.Sprintf("%s is not lower than %s", now.Text, start.Text)
	case !p.goal.isEnough(start.Value, now.Value):
		v.Why = fmt.Sprintf("%s is lower than %s, but not by %s", now.Text, start.Text, p.goal.Text)
	default:
		v.Met, v.Why = true, "it was "+start.Text
		if percent := math.Round(100 * fell / start.Value); percent >= 1 {
			v.Why += fmt.Sprintf(", and has dropped by %v%%", percent)
		}
	}
	if v = r.finish(v); v.Met {
		v.Baseline = baselineOf(now)
		if r.shown == "" {
			v.Evidence = now.Text + "\n" + v.Evidence
		}
	}
	return v, nil
}

// isEnough allows for the rounding of binary fractions: 19.99 less 9.99 is 10.
func (g Goal) isEnough(from, to float64) bool {
	least := g.Number
	if g.Percent {
		least *= math.Abs(from) / 100
	}
	return from-to >= least*(1-1e-9)
}

// onePrice returns what was read if that has one meaning, since no threshold is at hand to show that a doubt does not matter.
func (p *input) onePrice(r reading) (startingPrice, error) {
	first := r.Figures[0]
	switch {
	case len(first.Readings) == 0, first.Role == number.Remark:
		return startingPrice{}, problem.Errorf(causeNoNumber, "%s is not a price; %s", quote(first.Text), p.narrowerCure())
	case first.Unsettled:
		return startingPrice{}, problem.Errorf(causeAmbiguous, "the price is ambiguous: %s; %s", readingsOf(r.Figures), decimalCure)
	case !number.Agree(r.Figures):
		return startingPrice{}, problem.Errorf(causeAmbiguous, "there is more than one price: %s; %s", readingsOf(r.Figures), p.narrowerCure())
	}
	return startingPrice{first.Value(), first.Text, first.Currency}, nil
}

// isOtherCurrency compares two signs or two codes. A sign and a code may well be the same.
func isOtherCurrency(a, b string) bool {
	isSign := func(currency string) bool { return strings.ContainsFunc(currency, unicode.IsSymbol) }
	return a != "" && b != "" && a != b && isSign(a) == isSign(b)
}

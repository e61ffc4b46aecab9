package question

import (
	"context"
	"fmt"
	"math"
	"strings"

	"apollobar/internal/document/number"
	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/shop"
)

var dropsCondition = &Condition{
	Kind: Kind{Options: []*setting.Key{decimalKey, variantKey}, Key: setting.Key{
		Name: "drops", Help: "resolve when the price is lower than at the first check, at all or by this `amount`, such as 10% or 20", Takes: setting.SwitchOrText,
		Aliases: []string{"drop", "falls", "price_drop"}, Example: "10%", Label: "By at least", Blank: "Any amount", Hint: "An amount such as 20, or a share such as 10%.",
	}},
	Traits: Compares | Numeric | Product,
	Offer:  "The price drops", Title: "A lower price on SITE",
	parse: parseDrop,
	describe: func(c clause, of subject) string {
		if c.text == "" {
			return of.number + " drops"
		}
		return of.number + " drops by " + c.text + " or more"
	},
	find:      (*shop.Page).FindPrice,
	judge:     judgeDrop,
	unchanged: "the price has not dropped",
}

// parseDrop leaves one spelling of the amount in text, so that 10% and 10 are two questions, and 10 and $10.00 are one.
func parseDrop(c *clause, q Question) *problem.Problem {
	typed := strings.TrimSpace(c.text)
	if on, isSwitch := setting.ParseSwitch(typed); on || typed == "" {
		c.text = ""
		return nil
	} else if isSwitch {
		return problem.Of("drops", "drops: %s is no condition; write true, or an amount such as 10%% or 20", typed)
	}
	amount, mistake := parseThreshold("drops", typed, q.Get("decimal"))
	if mistake != nil {
		return mistake.WithCure("write true, or an amount such as 10%% or 20")
	}
	if c.percent = strings.HasSuffix(typed, "%"); amount <= 0 || c.percent && amount >= 100 {
		return problem.Of("drops", "a price cannot drop by %s; write true for any drop, or an amount such as 10%% or 20", plain.Cite(typed))
	}
	if c.number, c.text = amount, number.Format(amount); c.percent {
		c.text += "%"
	}
	return nil
}

// startingPrice is the one that a drop is measured from: that of the first clean check, or the last that was told.
type startingPrice struct {
	Value    float64 `json:"value"`
	Text     string  `json:"text"`
	Currency string  `json:"currency,omitempty"`
}

func judgeDrop(ctx context.Context, p *input) (Result, error) {
	start := stateOf[startingPrice](p.old)
	// What would pass for a fall below the starting price is refused, and a price of 0 always is.
	r, err := p.read(ctx, threshold{Condition: belowCondition, number: max(start.Value, 2)})
	if err != nil {
		return Result{}, err
	}
	now, err := p.onePrice(r)
	if err != nil {
		return Result{}, r.doubt(err)
	}
	v := Result{Value: &now.Value}.with(p.old)
	v.Likeness = p.likenessOfFigure(r.Figures[0])
	switch fell := start.Value - now.Value; {
	case start.Text == "", p.accepted == shortHash(otherCurrency(start.Currency, now.Currency)):
		v.Baseline, v.Why = baselineOf(now), "this first check sets the price to beat, "+now.Text
	case number.AreOtherCurrencies(start.Currency, now.Currency): // which cannot be compared, either way
		v.Met, v.Why = true, "it was "+start.Text
		v = v.unsure(otherCurrency(start.Currency, now.Currency))
	case fell <= 0:
		v.Why = fmt.Sprintf("%s is not lower than %s", now.Text, start.Text)
	case !p.clause.isEnough(start.Value, now.Value):
		v.Why = fmt.Sprintf("%s is lower than %s, but not by %s", now.Text, start.Text, p.clause.text)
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
func (c clause) isEnough(from, to float64) bool {
	least := c.number
	if c.percent {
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

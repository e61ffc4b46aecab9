package question

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/number"
	"apollobar/internal/document/prose"
	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/shop"
)

const (
	causeNoNumber  = "no number"
	causeAmbiguous = "ambiguous number"
)

var (
	belowCondition = thresholdCondition("below", "falls", "Below", []string{"under", "less_than"},
		"Try finds a shop's price. If it finds none, choose the part to read.")
	aboveCondition = thresholdCondition("above", "rises", "Above", []string{"over", "greater_than"},
		"Most shops mark their price. For any other number, choose the part to read.")
)

var decimalKey = &setting.Key{
	Name: "decimal", Help: "the source's decimal `mark`, \",\" or \".\", where its number is ambiguous", Example: ",",
	Label: "Decimal mark", Blank: "Automatic", Choices: []setting.Choice{{Value: ".", Label: "Point, as in 1,299.50"}, {Value: ",", Label: "Comma, as in 1.299,50"}}, Rare: true,
	Check: func(mark string) *problem.Problem {
		if mark != "," && mark != "." {
			return problem.Of("decimal", `decimal cannot be %s; write "," or "."`, plain.Cite(mark))
		}
		return nil
	},
}

func thresholdCondition(name, moves, title string, aliases []string, hint string) *Condition {
	return &Condition{
		Kind: Kind{Options: []*setting.Key{decimalKey, variantKey}, Key: setting.Key{
			Name: name, Help: "resolve when the price or value is " + name + " this `number`", Aliases: aliases,
			Example: "300", Label: "Number", Hint: hint,
		}, advise: func(q Question) []string {
			if name == "below" && q.URL() != "" && slices.ContainsFunc(q.clauses, func(c clause) bool { return c.Name == name && c.number == 0 }) {
				return []string{"no price is ever below 0, so this suits only a number that can be negative; to hear that it is free, wait for below 0.01"}
			}
			return nil
		}},
		Traits: Numeric | Threshold | Product,
		Offer:  "The price or number " + moves + " " + name + "…", Title: title + " VALUE on SITE",
		parse: func(c *clause, q Question) (mistake *problem.Problem) {
			c.number, mistake = parseThreshold(name, c.text, q.Get("decimal"))
			c.text, c.percent = "", strings.HasSuffix(strings.TrimSpace(c.text), "%")
			return mistake
		},
		describe: func(c clause, of subject) string {
			return of.number + " is " + name + " " + strconv.FormatFloat(c.number, 'f', -1, 64)
		},
		find:   (*shop.Page).FindPrice,
		judge:  judgeThreshold,
		ofItem: priceOfItem,
	}
}

// Threshold is the number of q's below or above, or nil.
func (q Question) Threshold() *float64 {
	if i := slices.IndexFunc(q.clauses, func(c clause) bool { return c.Is(Threshold) }); i >= 0 {
		return new(q.clauses[i].number)
	}
	return nil
}

// checkRange refuses a below and an above that no number is between.
func (q Question) checkRange() *problem.Problem {
	if below, above := slices.Index(q.Conditions(), "below"), slices.Index(q.Conditions(), "above"); min(below, above) >= 0 && q.clauses[above].number >= q.clauses[below].number {
		return problem.Of("above", "no number is both above %s and below %s, and all of a watch's conditions must hold; to hear of either, make two watches",
			number.Format(q.clauses[above].number), number.Format(q.clauses[below].number))
	}
	return nil
}

// threshold is a below or an above.
type threshold clause

func (t threshold) isBelow() bool { return t.Name == "below" }

func (t threshold) passedBy(value float64) bool {
	if t.isBelow() {
		return value < t.number
	}
	return value > t.number
}

func (t threshold) String() string { return fmt.Sprintf("%s %s", t.Name, number.Format(t.number)) }

// isPlaceholder reports whether a price stands for one that is missing. A threshold of 1 or less waits for a real 0.
func (t threshold) isPlaceholder(price float64) bool { return price == 0 && t.number > 1 }

// verdict holds every reading of every figure to the threshold. They must agree.
func (t threshold) verdict(figures []number.Figure, cure string) (Result, error) {
	var readings []float64
	for _, f := range figures {
		if len(f.Readings) == 0 {
			return Result{}, problem.Errorf(causeNoNumber, "%s cannot be read as one number; %s", quote(f.Text), cure)
		}
		readings = append(readings, f.Readings...)
	}
	value, highest := slices.Min(readings), slices.Max(readings)
	if t.passedBy(value) != t.passedBy(highest) {
		return Result{}, t.disagreement(figures, cure)
	}
	if len(figures) == 1 && figures[0].Unsettled {
		// Both give this verdict, and thousands are the more common.
		value = figures[0].Readings[1]
	}
	v := Result{Met: t.passedBy(value), Value: &value, Why: fmt.Sprintf("%s is not %v", number.Format(value), t)}
	if v.Met {
		v.Why = fmt.Sprintf("%s is %v", number.Format(value), t)
	}
	return v, nil
}

const decimalCure = `add {decimal: ","} or {decimal: "."} to say which mark comes before the decimals`

func (t threshold) disagreement(figures []number.Figure, cure string) error {
	if slices.ContainsFunc(figures, func(f number.Figure) bool {
		return f.Unsettled && t.passedBy(f.Readings[0]) != t.passedBy(f.Readings[1])
	}) {
		cure = decimalCure
	}
	return problem.Errorf(causeAmbiguous, "the number is ambiguous, and only some readings are %v: %s; %s", t, readingsOf(figures), cure)
}

func readingsOf(figures []number.Figure) string {
	var choices []string
	for _, f := range figures {
		readings := make([]string, len(f.Readings))
		for i, value := range f.Readings {
			readings[i] = number.Format(value)
		}
		if choice := quote(f.Text) + " is " + strings.Join(readings, " or "); !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	return prose.List(choices, 6)
}

func judgeThreshold(ctx context.Context, p *input) (Result, error) {
	t := threshold(p.clause)
	r, err := p.read(ctx, t)
	if err != nil {
		return Result{}, err
	}
	if t.percent && (p.isWholePage() || r.Figures[0].Currency != "") {
		return Result{}, problem.Of(t.Name, "%s is a price, and %[2]s%% is not one; to be told when it falls by that much, use {drops: %[2]s%%} in place of {%[3]s}",
			quote(r.Figures[0].Text), number.Format(t.number), t.Name)
	}
	cure, isList := p.narrowerCure(), len(p.Nodes)+len(p.Values) > 1 && !number.Agree(r.Figures)
	if isList {
		cure += ", or add {new_item: true} to hear of each item that is " + t.String()
	}
	v, err := t.verdict(r.Figures, cure)
	if isList && p.options.Guess {
		v.Found = &Found{Advice: "this reads a list of numbers, and will be an error once only some are " + t.String() + "; add new_item to hear of each item that is"}
	}
	if err != nil {
		return Result{}, r.doubt(err)
	}
	if r.Contradicted {
		// Both give this verdict, and the one that is shown is what a shopper pays.
		v, _ = t.verdict(r.Figures[:1], "")
	}
	v.Likeness = p.likenessOfFigure(r.Figures[0])
	return r.finish(v), nil
}

func (p *input) narrowerCure() string {
	switch {
	case p.FewLines:
		return "make {keep_lines} keep just the line with the one number"
	case p.IsComputed() || p.Format == document.JSON:
		return "make {jq} give just the one number"
	case p.isWholePage():
		return shop.PriceCure
	case p.Nodes != nil:
		return "make {select} pick just the one number, or leave the rest out with {ignore}"
	case p.IsOutput():
		return "make the command print just the one number"
	}
	return "keep just the line with the one number, with {keep_lines}"
}

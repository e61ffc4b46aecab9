package judge

import (
	"fmt"
	"slices"
	"strings"

	"apollobar/internal/document/number"
	"apollobar/internal/document/prose"
	"apollobar/internal/watch"
)

const (
	causeNoNumber  = "no number"
	causeAmbiguous = "ambiguous number"
)

// threshold is a below or an above.
type threshold watch.Condition

func (t threshold) passedBy(value float64) bool {
	return t.Kind == watch.Below && value < t.Number || t.Kind == watch.Above && value > t.Number
}

func (t threshold) String() string { return fmt.Sprintf("%s %s", t.Kind, number.Format(t.Number)) }

// isPlaceholder reports whether a price stands for one that is missing. A threshold of 1 or less waits for a real 0.
func (t threshold) isPlaceholder(price float64) bool { return price == 0 && t.Number > 1 }

// verdict holds every reading of every figure to the threshold. They must agree.
func (t threshold) verdict(figures []number.Figure, cure string) (Verdict, error) {
	var readings []float64
	for _, f := range figures {
		if len(f.Readings) == 0 {
			return Verdict{}, errorf(causeNoNumber, "%s cannot be read as one number; %s", quote(f.Text), cure)
		}
		readings = append(readings, f.Readings...)
	}
	value, highest := slices.Min(readings), slices.Max(readings)
	if t.passedBy(value) != t.passedBy(highest) {
		return Verdict{}, t.disagreement(figures, cure)
	}
	if len(figures) == 1 && figures[0].Unsettled {
		// Both give this verdict, and thousands are the more common.
		value = figures[0].Readings[1]
	}
	v := Verdict{Met: t.passedBy(value), Value: &value, Why: fmt.Sprintf("%s is not %v", number.Format(value), t)}
	if v.Met {
		v.Why = fmt.Sprintf("%s is %v", number.Format(value), t)
	}
	return v, nil
}

func (t threshold) disagreement(figures []number.Figure, cure string) error {
	var choices []string
	for _, f := range figures {
		readings := make([]string, len(f.Readings))
		for i, value := range f.Readings {
			readings[i] = number.Format(value)
		}
		if choice := quote(f.Text) + " is " + strings.Join(readings, " or "); !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
		if f.Unsettled && t.passedBy(f.Readings[0]) != t.passedBy(f.Readings[1]) {
			cure = `add decimal: "," or decimal: "." to say which mark comes before the decimals`
		}
	}
	return errorf(causeAmbiguous, "the number is ambiguous, and only some readings are %v: %s; %s", t, list(choices, 6), cure)
}

// list joins the first few items, and counts the rest.
func list(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", prose.Start(strings.Join(items[:most], ", "), 300), len(items)-most)
	}
	return prose.Start(strings.Join(items, ", "), 300)
}

func (p *part) compare(c watch.Condition) (Verdict, error) {
	if err := p.errorPage(); err != nil {
		return Verdict{}, err
	}
	t := threshold(c)
	if p.selector == "" && p.nodes != nil && p.format == htmlFormat {
		return p.compareOffers(t)
	}
	text, err := p.text()
	if err != nil {
		return Verdict{}, err
	}
	figures, err := p.figures(text, t)
	if err != nil {
		return Verdict{}, err
	}
	v, err := t.verdict(figures, p.narrowerCure())
	if err != nil {
		return Verdict{}, err
	}
	v.Seen = p.summary(text)
	if v.Evidence = v.Why; text != number.Format(*v.Value) {
		v.Evidence += "\n" + p.excerpt(text)
	}
	return v, nil
}

func (p *part) narrowerCure() string {
	switch {
	case p.program != "" || p.format == jsonFormat:
		return "make jq give just the one number"
	case p.nodes != nil:
		return "make select pick just the one number, or leave the rest out with ignore"
	case p.isOutput():
		return "make the command print just the one number"
	}
	return "pick the one number out with a run command"
}

package dashboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/document/number"
	"apollobar/internal/present"
	"apollobar/internal/system/clock"
)

// chartMargin keeps the highest and lowest values this many percent from the edges.
const chartMargin = 14

// chart is the recent readings against any threshold. Positions are percentages, from the top left.
type chart struct {
	Points []point
	// Line joins the points in steps, since a price holds until it is changed.
	Line                         string
	Threshold, Latest, Low, High string
	ThresholdY                   float64
	// LabelBelow puts the threshold's label on the side away from the first reading.
	LabelBelow bool
	From, To   string
}

type point struct {
	X, Y  float64
	Label string
}

func chartOf(readings []dispatcher.Reading, threshold *float64, now time.Time) *chart {
	if len(readings) == 0 {
		return nil
	}
	first, last := readings[0], readings[len(readings)-1]
	end := clock.Latest(last.At, last.Until)
	low, high := first.Value, first.Value
	for _, r := range readings {
		low, high = min(low, r.Value), max(high, r.Value)
	}
	digits, mark := numberFormat(readings), *cmp.Or(threshold, &low)
	amount := func(value float64) string { return number.WithCurrency(digits(value), last.Currency) }
	bottom, top := min(low, mark), max(high, mark)
	y := func(value float64) float64 {
		// Halved, so that the span of the largest numbers is still a number.
		return percent(chartMargin + (100-2*chartMargin)*share(top/2-value/2, top/2-bottom/2, 0.5))
	}
	c := &chart{
		Latest: amount(last.Value), Low: amount(low), High: amount(high),
		ThresholdY: y(mark), LabelBelow: first.Value >= mark, To: present.Clock(end, now),
	}
	if threshold != nil {
		c.Threshold = amount(mark)
	}
	if len(readings) > 1 || end.After(first.At) {
		c.From = present.Clock(first.At, now)
	}
	if end.After(last.At) {
		readings = append(slices.Clip(readings), dispatcher.Reading{At: end, Value: last.Value, Currency: last.Currency})
	}
	var line strings.Builder
	for i, r := range readings {
		x := percent(100 * share(r.At.Sub(first.At).Seconds(), end.Sub(first.At).Seconds(), 1))
		p := point{x, y(r.Value), number.WithCurrency(digits(r.Value), r.Currency) + ", " + present.Clock(r.At, now)}
		c.Points = append(c.Points, p)
		if i == 0 {
			fmt.Fprintf(&line, "M%g %g", p.X, p.Y)
		} else {
			fmt.Fprintf(&line, "H%gV%g", p.X, p.Y)
		}
	}
	c.Line = line.String()
	return c
}

// share is part of whole, held between 0 and 1 since a clock can be set back.
func share(part, whole, ifNoWhole float64) float64 {
	if whole <= 0 {
		return ifNoWhole
	}
	return min(max(part/whole, 0), 1)
}

func percent(x float64) float64 { return math.Round(x*100) / 100 }

// numberFormat gives every value its cents if one has some, as prices do: 289.90 beside 349.00.
func numberFormat(readings []dispatcher.Reading) func(float64) string {
	places := func(x float64) int {
		_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
		return len(fraction)
	}
	cents := slices.ContainsFunc(readings, func(r dispatcher.Reading) bool { return places(r.Value) > 0 })
	return func(x float64) string {
		switch {
		case math.Abs(x) >= 1e15:
			return strconv.FormatFloat(x, 'g', 6, 64)
		case cents && places(x) < 2:
			return strconv.FormatFloat(x, 'f', 2, 64)
		}
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
}

// Package number reads the number in a text as a shopper does.
package number

import (
	"errors"
	"slices"
	"strconv"
)

const (
	maxText    = 256 << 10
	maxFigures = 1000
)

var errTooMany = errors.New("is over 256 KiB or has more than 1,000 numbers")

// Figure is one number as it is written.
type Figure struct {
	// Text is its spelling, with its currency.
	Text string
	// Readings are the values that it may have. There are none if its separators make no sense.
	Readings []float64
	// Unsettled says that it has several readings for want of knowing the decimal mark.
	Unsettled bool
	// Currency is its sign, code or word, in lower case, if it is money.
	Currency string
	Percent  bool
	Role     Role

	start, end int
}

// Role is what the words around a figure make of it.
type Role int

// The roles.
const (
	Plain      Role = iota
	Count           // of days, or of what is left
	Remark          // a time of delivery, a rating or a count of reviews
	Former          // a price that no longer holds, or that the maker suggests
	Regular         // the usual price, which is the price if there is no other
	Untaxed         // a price before tax, likewise
	Rate            // for each piece or each kilogram
	Instalment      // for each month
	Extra           // a saving, a charge, the lowest price of late, or what an order must come to
	scale           // the 5 of "4 out of 5"
)

// Read returns the figures in text that could be the one it is about. Decimal is
// the decimal mark, or "" if that is unknown. Text may have a prose.Seam in it.
func Read(text, decimal string) ([]Figure, error) {
	figures, err := All(text, decimal)
	return Choose(figures), err
}

// All is Read for every figure in text, whatever its role.
func All(text, decimal string) ([]Figure, error) {
	if len(text) > maxText {
		return nil, errTooMany
	}
	text = normalize(text)
	figures := scan(text, decimal)
	if len(figures) > maxFigures {
		return nil, errTooMany
	}
	return figures, nil
}

// Choose drops the figures that are surely not the point, but never all of them.
func Choose(figures []Figure) []Figure {
	isMoney := func(f Figure) bool { return f.Currency != "" }
	figures = prefer(figures, func(f Figure) bool { return f.Role != scale })
	figures = prefer(figures, isMoney)
	figures = prefer(figures, func(f Figure) bool {
		reduction := (isMoney(f) || f.Percent) && f.all(func(v float64) bool { return v < 0 })
		return f.Role != Extra && !reduction
	})
	figures = prefer(figures, func(f Figure) bool { return !isMoney(f) || !f.all(func(v float64) bool { return v == 0 }) })

	// An old price is above the price, though not tenfold, and an instalment is below it.
	var prices []float64
	for _, f := range figures {
		if f.Role == Plain && !f.Percent {
			prices = append(prices, f.Readings...)
		}
	}
	if len(prices) == 0 {
		return figures
	}
	price := slices.Max(prices)
	return prefer(figures, func(f Figure) bool {
		old := (f.Role == Former || f.Role == Regular) && f.all(func(v float64) bool { return price <= v && v < 10*price })
		part := (f.Role == Rate || f.Role == Instalment || f.Role == Untaxed) && isMoney(f) && f.all(func(v float64) bool { return v < price })
		return !old && !part
	})
}

// prefer returns the figures that pass the test, or all of them if none does.
func prefer(figures []Figure, test func(Figure) bool) []Figure {
	if !slices.ContainsFunc(figures, test) {
		return figures
	}
	return slices.DeleteFunc(figures, func(f Figure) bool { return !test(f) })
}

// all reports whether f has readings, and each passes the test.
func (f Figure) all(test func(float64) bool) bool {
	return len(f.Readings) > 0 && !slices.ContainsFunc(f.Readings, func(v float64) bool { return !test(v) })
}

// Value returns the likeliest reading, of which there must be one. Thousands are more common than three decimals.
func (f Figure) Value() float64 {
	if f.Unsettled {
		return slices.Max(f.Readings)
	}
	return f.Readings[0]
}

// Agree reports whether the figures have one reading among them.
func Agree(figures []Figure) bool {
	return !slices.ContainsFunc(figures, func(f Figure) bool { return len(f.Readings) != 1 || f.Readings[0] != figures[0].Readings[0] })
}

// Format writes a value the one way that cannot be misread.
func Format(value float64) string {
	if text := strconv.FormatFloat(value, 'f', -1, 64); len(text) <= 24 {
		return text
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

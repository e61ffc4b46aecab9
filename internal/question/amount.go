package question

import (
	"slices"
	"strconv"
	"strings"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

const currency = `[A-Z]{0,2}\p{Sc}|(?i:usd|eur|gbp|jpy|cny|inr|chf|cad|aud|nzd|sek|nok|dkk|pln|czk|huf|brl|mxn|kr\.?|zł|kč|rs\.?|euros?|dollars?)`

// The groups of thresholdForm are the sign, the unit before, the sign again, the figures and the unit after.
var thresholdForm = plain.Pattern(`^([-+−]?)(` + currency + `)?\pZ*([-−]?)([.,]?\d(?:[.,'’_\pZ]?\d)*)(?:[.,]-)?\pZ*(` + currency + `|%|°[CF]?)?$`)

var groupedDigits = plain.Pattern(`^(?:\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:['’_\pZ]\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})$`)

// IsAmount reports whether text is a number, with or without a unit.
func IsAmount(text string) bool { return thresholdForm().MatchString(text) }

// parseThreshold reads the number of below or above, with or without a
// currency and grouping. decimal is the mark that the watch gives for its source.
func parseThreshold(key, text, decimal string) (float64, *problem.Problem) {
	text = strings.TrimSpace(text)
	_, decimals, _ := strings.Cut(text, ".")
	mayBeGrouped := len(decimals) == 3 && strings.Trim(decimals, "0123456789") == ""
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "0123456789+-.eE") == "" && !mayBeGrouped {
		return withoutNegativeZero(number), nil
	}
	notNumber := func() (float64, *problem.Problem) {
		return 0, problem.Of(key, "%s takes a number, and %s is not one; write it like 300 or 1299.50", key, plain.Cite(text))
	}
	match := thresholdForm().FindStringSubmatch(text)
	if match == nil || match[1] != "" && match[3] != "" {
		return notNumber()
	}
	whole, fraction := match[4], ""
	if i := strings.LastIndexAny(whole, ".,"); i >= 0 && strings.Count(whole, whole[i:i+1]) == 1 {
		mark, unit := whole[i], match[2]+match[5]
		whole, fraction = whole[:i], whole[i+1:]
		if len(fraction) == 3 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' {
			pointIsDecimal := decimal == "." || decimal == "" && slices.Contains([]string{"$", "US$", "£", "¥", "₹", "USD", "GBP"}, strings.ToUpper(unit))
			switch {
			case mark == ',' && (pointIsDecimal || fraction == "000"):
				whole, fraction = whole+fraction, ""
			case mark == '.' && (pointIsDecimal || decimal == "" && unit == "" && fraction != "000"):
			default:
				return 0, problem.Of(key, "%s can be read in two ways; write %s%s or %s.%s0", plain.Cite(text), whole, fraction, whole, fraction)
			}
		}
	}
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, whole)
	number, err := strconv.ParseFloat("0"+digits+"."+fraction, 64)
	if err != nil || strings.Contains(fraction, "_") || !groupedDigits().MatchString(whole) {
		return notNumber()
	}
	if sign := match[1] + match[3]; sign != "" && sign != "+" {
		number = -number
	}
	return withoutNegativeZero(number), nil
}

// withoutNegativeZero keeps 0 and -0 one question.
func withoutNegativeZero(number float64) float64 {
	if number == 0 {
		return 0
	}
	return number
}

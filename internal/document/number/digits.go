package number

import (
	"strconv"
	"strings"
)

// digits is a run of digit groups and the separators between them.
type digits struct {
	groups     []string
	separators []byte
}

// cutDigits splits off the number that text starts with.
func cutDigits(text string) (d digits, rest string) {
	rest = text
	for {
		group := leadingDigits(rest)
		d.groups, rest = append(d.groups, group), rest[len(group):]
		if rest == "" {
			return d, rest
		}
		separator, next := rest[0], leadingDigits(rest[1:])
		switch {
		case next != "" && (isMark(separator) || separator == '\''):
		case separator == ' ' && len(next) == 3 && d.takesSpace() && !strings.HasPrefix(rest[4:], "%"):
		default:
			return d, rest
		}
		d.separators, rest = append(d.separators, separator), rest[1:]
	}
}

// takesSpace reports whether a space and three digits can go on from d.
func (d digits) takesSpace() bool {
	if n := len(d.separators); n > 0 {
		return d.separators[n-1] == ' '
	}
	return leadsThousands(d.groups[0])
}

func leadsThousands(group string) bool { return 1 <= len(group) && len(group) <= 3 && group[0] != '0' }

func leadingDigits(text string) string {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[:i]
}

// whole reads every separator as one of thousands, in threes or, as in India, in twos before the last three.
func (d digits) whole() (string, bool) {
	last := len(d.groups) - 1
	if last > 0 && (!leadsThousands(d.groups[0]) || len(d.groups[last]) != 3) {
		return "", false
	}
	for i := 1; i < last; i++ {
		size := len(d.groups[i])
		inTwos := size == 2 && d.separators[0] == ',' && len(d.groups[0]) <= 2
		if d.separators[i] != d.separators[0] || size != len(d.groups[1]) || size != 3 && !inTwos {
			return "", false
		}
	}
	return strings.Join(d.groups, ""), true
}

// fractional reads the last separator as the decimal mark.
func (d digits) fractional() (string, bool) {
	last := len(d.separators) - 1
	if last < 0 || !isMark(d.separators[last]) || last > 0 && d.separators[0] == d.separators[last] {
		return "", false
	}
	whole, ok := digits{d.groups[:last+1], d.separators[:last]}.whole()
	return whole + "." + d.groups[last+1], ok
}

// values turns spellings with a decimal point into numbers, times ten to the exponent.
func values(spellings []string, exponent int, negative bool) []float64 {
	var values []float64
	for _, spelling := range spellings {
		value, err := strconv.ParseFloat(spelling+"e"+strconv.Itoa(exponent), 64)
		if err != nil {
			return nil
		}
		if negative && value != 0 {
			value = -value
		}
		values = append(values, value)
	}
	return values
}

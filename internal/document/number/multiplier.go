package number

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// takeMultiplier takes a "k", a "million" or an exponent, and returns the powers of ten that it may be.
func (s *scanner) takeMultiplier(leading string) []int {
	after := s.after()
	if m := endings().exponent.FindStringSubmatch(after); m != nil {
		s.end += len(m[0])
		exponent, _ := strconv.Atoi(m[1])
		return []int{exponent}
	}
	rest, spaced := strings.CutPrefix(after, " ")
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsLetter))]
	trailing := currencyAfter(rest[len(word):])
	isMoney := leading != "" || trailing.name != ""
	attached := !spaced || trailing.name != "" && trailing.gap == touching

	powers := []int{powerOf(word)}
	switch lower := strings.ToLower(word); {
	case lower == "k" && (attached || isMoney):
		powers = []int{3}
	case lower == "l" && (leading == "₹" || leading == "rs"):
		powers = []int{5}
	case attached && (word == "M" || word == "m" && isMoney):
		powers = []int{6}
	case lower == "cr" && isMoney:
		powers = []int{7}
	case attached && lower == "b" && isMoney:
		powers = []int{9}
	case lower == "mil" && isMoney:
		// A thousand in Spanish and Portuguese, and a million in English and Czech.
		powers = []int{3, 6}
	}
	if powers[0] != 0 {
		s.end += len(after) - len(rest) + len(word)
	}
	return powers
}

// powerOf knows the words that are a multiplier wherever they stand.
func powerOf(word string) int {
	switch strings.ToLower(word) {
	case "thousand", "tsd", "tys", "tis", "тыс", "тис", "rb", "ribu", "nghìn", "ngàn", "ألف":
		return 3
	case "lakh", "lakhs", "lac", "lacs":
		return 5
	case "million", "millions", "millionen", "millones", "milhões", "milioni", "milyon", "mio", "mln", "mn",
		"млн", "jt", "juta", "triệu", "مليون":
		return 6
	case "crore", "crores":
		return 7
	case "billion", "bn", "mrd", "mld", "milliard", "milliards", "milliarden", "miliar", "млрд", "tỷ":
		return 9
	}
	return 0
}

// myriads matches a number with Chinese, Japanese or Korean units, such as 3.5万 and 1万2800.
var myriads = sync.OnceValue(func() (p struct{ whole, piece *regexp.Regexp }) {
	const digits, units = `\d{1,9}(?:,\d{3}){0,3}(?:\.\d{1,9})?`, `[百백千천万萬만億亿억]{1,2}`
	p.whole = regexp.MustCompile(`\b` + digits + units + `(?: ?` + digits + units + `){0,5}(?: ` + digits + ` ?[円元원]|` + digits + `)?`)
	p.piece = regexp.MustCompile(digits + `|\pL`)
	return p
})

// withoutMyriads spells such numbers in digits alone.
func withoutMyriads(text string) string {
	return myriads().whole.ReplaceAllStringFunc(text, func(written string) string {
		// A small unit counts the digits before it, and a large one all since the last large one.
		var total, section, digits float64
		currency := ""
		for _, piece := range myriads().piece.FindAllString(written, -1) {
			switch piece {
			case "百", "백":
				section, digits = section+digits*1e2, 0
			case "千", "천":
				section, digits = section+digits*1e3, 0
			case "万", "萬", "만":
				total, section, digits = total+(section+digits)*1e4, 0, 0
			case "億", "亿", "억":
				total, section, digits = (total+section+digits)*1e8, 0, 0
			case "円", "元", "원":
				currency = piece
			default:
				digits, _ = strconv.ParseFloat(strings.ReplaceAll(piece, ",", ""), 64)
			}
		}
		return strconv.FormatFloat(math.Round((total+section+digits)*100)/100, 'f', -1, 64) + currency
	})
}

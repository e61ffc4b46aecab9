package number

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// endings match what may follow a number's digits and still be part of it.
var endings = sync.OnceValue(func() (p struct{ raised, dash, euro, apart, exponent, percent *regexp.Regexp }) {
	const lastDigits = `(\d\d)(?:$|[^\d.,%'/:]|[.,](?:\D|$))`
	p.raised = regexp.MustCompile(`^ ?(?:\p{Sc} ?)?[.,]?([` + superscripts + `]{2})`)
	p.dash = regexp.MustCompile(`^[.,:] ?[-—]+(?:\D|$)`)
	p.euro = regexp.MustCompile(`^ ?€ ?` + lastDigits)
	p.apart = regexp.MustCompile(`^(?:` + seam + `|[ \n](?:[.,][ \n]?)?|[.,][ \n])` + lastDigits)
	p.exponent = regexp.MustCompile(`^[eE]([+-]?\d{1,3})\b`)
	p.percent = regexp.MustCompile(`^(?i) ?(?:%|percent\b)`)
	return p
})

// scan returns the figures in normalized text, and stops soon after maxFigures.
func scan(text, decimal string) []Figure {
	var figures []Figure
	for at, floor := 0, 0; at < len(text) && len(figures) <= maxFigures; {
		if !isDigit(text[at]) {
			at++
			continue
		}
		s := scanner{text: text, floor: floor, start: at, end: at}
		if figure, ok := s.figure(decimal); ok {
			figures = append(figures, figure)
		}
		at, floor = s.end, s.digitsEnd
	}
	shareRanges(text, figures)
	label(text, figures)
	return figures
}

// scanner reads one figure outwards from its first digit.
type scanner struct {
	text       string
	floor      int // the end of the digits before
	start, end int
	digitsEnd  int
}

func (s *scanner) before() string { return s.text[max(s.floor, s.start-window):s.start] }
func (s *scanner) after() string  { return s.text[s.end:min(len(s.text), s.end+window)] }

func (s *scanner) figure(decimal string) (Figure, bool) {
	// The point of ".99", but not that of "Rs.99" or "wait...99".
	if lead, ok := strings.CutSuffix(s.text[:s.start], "."); ok {
		r, size := utf8.DecodeLastRuneInString(lead)
		// After "249€", it ends a sentence.
		leadsSign := unicode.Is(unicode.Sc, r) && (s.floor == 0 || strings.TrimSpace(s.text[s.floor:len(lead)-size]) != "")
		if lead == "" || unicode.IsSpace(r) || r == '-' || leadsSign {
			s.start--
		}
	}
	d, rest := cutDigits(s.text[s.start:])
	s.end = len(s.text) - len(rest)
	d, joined := s.joinPieces(d)

	negative := s.takeMinus()
	leading := s.takeCurrencyBefore()
	negative = s.takeMinus() || negative
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(s.text[:s.start], "-"))
	isName := leading == "" && unicode.In(previous, unicode.Latin)

	whole, isWhole := d.whole()
	f := Figure{Currency: leading}
	var spellings []string
	if isWhole {
		var inner string
		spellings, inner = s.takeCents(whole, len(d.groups) > 1, leading != "")
		f.Currency = cmp.Or(leading, inner)
	}
	powers := s.takeMultiplier(leading)
	s.digitsEnd = s.end
	if m := endings().percent.FindString(s.after()); m != "" {
		f.Percent, f.Currency = true, ""
		s.end += len(m)
	} else if trailing := s.takeCurrencyAfter(); f.Currency == "" {
		f.Currency = trailing
	}
	if spellings == nil {
		spellings = s.spell(d, decimal, f.Currency, leading != "", powers[0] != 0)
		f.Unsettled = len(spellings) > 1
	}
	if joined != nil && f.Currency == "" {
		// Or the last piece alone would pass for the price.
		_, rest := cutDigits(strings.TrimPrefix(s.text[s.end:], seam))
		f.Currency = currencyAfter(rest).name
	}
	for _, power := range powers {
		if f.Currency == "¢" {
			power -= 2
		}
		f.Readings = append(f.Readings, values(append(spellings, joined...), power, negative)...)
	}
	f.start, f.end = s.start, s.end
	f.Text = strings.Join(strings.Fields(strings.ReplaceAll(s.text[s.start:s.end], seam, " ")), " ")
	// "A15" is a name, and "1.2.3" a version.
	return f, f.Currency != "" || !isName && len(f.Readings) > 0
}

// joinPieces follows a number that is cut across elements. Where the next
// piece may be a number of its own, it returns the joined reading apart.
func (s *scanner) joinPieces(d digits) (digits, []string) {
	for isCounter := len(d.groups[len(d.groups)-1]) == 1; ; {
		next, ok := strings.CutPrefix(s.text[s.end:], seam)
		if !ok {
			return d, nil
		}
		piece, rest := cutDigits(next)
		last := len(d.groups) - 1
		both := digits{
			groups:     slices.Concat(d.groups[:last], []string{d.groups[last] + piece.groups[0]}, piece.groups[1:]),
			separators: slices.Concat(d.separators, piece.separators),
		}
		switch {
		case isCounter && len(piece.groups[0]) == 1 && s.end-s.start < 2*window:
			// A counter with an element for each digit.
			d, s.end = both, len(s.text)-len(rest)
		case len(d.groups) > 1 || len(piece.groups) == 1 && len(piece.groups[0]) == 2 || slices.Equal(d.groups, piece.groups):
			return d, nil
		default:
			if spelling, ok := both.whole(); ok {
				return d, []string{spelling}
			}
			if spelling, ok := both.fractional(); ok {
				return d, []string{spelling}
			}
			return d, nil
		}
	}
}

// takeMinus takes a minus sign, but not a hyphen or the dash of a range.
func (s *scanner) takeMinus() bool {
	lead, ok := strings.CutSuffix(s.before(), "-")
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(s.text[:s.start], "-"))
	ends := s.floor > 0 && strings.TrimSpace(lead[min(len(lead), currencyAfter(lead).size):]) == ""
	isChange := endings().percent.MatchString(s.after())
	if !ok || unicode.IsLetter(previous) && currencyBefore(lead).name == "" || previous == '-' || ends && !isChange && previous != '\n' {
		return false
	}
	s.start--
	return true
}

func (s *scanner) takeCurrencyBefore() string {
	before := s.before()
	c := currencyBefore(before)
	// One between two numbers goes with the nearer, and with both if neither is.
	if other := currencyAfter(before); s.floor > 0 && other.name != "" && other.size+c.size > len(before) && other.gap < c.gap {
		return ""
	}
	s.start -= c.size
	return c.name
}

func (s *scanner) takeCurrencyAfter() string {
	c := currencyAfter(s.after())
	rest := s.after()[c.size:]
	if next := strings.TrimLeft(rest, ". \n"); next != "" && isDigit(next[0]) && gapOf(strings.TrimPrefix(rest, ".")[0]) < c.gap {
		return ""
	}
	s.end += c.size
	return c.name
}

// takeCents takes the cents that follow a whole amount in some way other than after
// a decimal mark, and returns the amount's spellings, or nil, with the currency beside the cents.
func (s *scanner) takeCents(whole string, grouped, isMoney bool) (spellings []string, currency string) {
	after := s.after()
	currency = currencyAfter(after).name
	if m := endings().raised.FindStringSubmatch(after); m != nil {
		cents := strings.Map(func(r rune) rune { return '0' + rune(slices.Index([]rune(superscripts), r)) }, m[1])
		s.end += len(m[0])
		return []string{whole + "." + cents}, currency
	}
	if endings().dash.MatchString(after) {
		s.end += len(after) - len(strings.TrimLeft(strings.TrimPrefix(after[1:], " "), "-—"))
		return []string{whole}, ""
	}
	m := endings().euro.FindStringSubmatchIndex(after)
	inEuros := m != nil
	if !inEuros {
		m = endings().apart.FindStringSubmatchIndex(after)
	}
	if m == nil {
		return nil, ""
	}
	between, withCents, rest := after[:m[2]], whole+"."+after[m[2]:m[3]], after[m[3]:]
	trailing := currencyAfter(rest).name
	switch {
	case between == seam && !grouped:
		s.end += m[3]
		return []string{withCents, whole + after[m[2]:m[3]]}, ""
	case between == seam, !inEuros && strings.ContainsAny(between, ".,") && between != ", " && between != ". ":
		s.end += m[3]
		return []string{withCents}, currency
	case endings().percent.MatchString(rest), inEuros && trailing != "":
		return nil, ""
	case inEuros && !strings.HasSuffix(between, " "):
		s.end += m[3]
		return []string{withCents}, currency
	case inEuros, isMoney, trailing != "":
		// The two digits may also be a number of their own, and are read again as that.
		return []string{withCents, whole}, cmp.Or(currency, trailing)
	}
	return nil, ""
}

// spell returns the ways to write d with a decimal point. There are two only
// for one mark before three digits, when nothing tells which mark it is.
func (s *scanner) spell(d digits, decimal, currency string, leads, multiplied bool) []string {
	whole, isWhole := d.whole()
	fractional, isFractional := d.fractional()
	if isWhole && isFractional {
		switch mark := d.separators[0]; {
		case decimal != "":
			isFractional = decimal[0] == mark
			isWhole = !isFractional
		case currency != "" && !multiplied && !labels().finelyPriced.MatchString(s.after()):
			isFractional = mayHaveThreeDecimals(currency, leads, mark)
		}
	}
	var spellings []string
	if isFractional {
		spellings = append(spellings, fractional)
	}
	if isWhole {
		spellings = append(spellings, whole)
	}
	return spellings
}

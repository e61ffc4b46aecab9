package number

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	money "golang.org/x/text/currency"
)

// currencyWords are the currencies that are written in letters, beside the signs that Unicode knows.
var currencyWords = sync.OnceValue(func() []string {
	return strings.Fields(`
		aed ars aud bdt bgn bhd brl btc cad chf clp cny cop czk dkk egp eth eur gbp hkd hrk huf idr ils inr isk jod jpy kes krw kwd
		mxn myr ngn nok nzd omr php pkr pln qar rmb ron rsd rub sar sek sgd thb tnd twd uah usd vnd zar
		dollar dollars euro euros yen fr sfr ft kč kn kr kronor kroner lei rm rp rs tl zł đ
		грн лв р руб рублей 円 元 원 บาท ريال درهم تومان`)
})

// HasCurrency reports whether text has the sign or the name of a currency anywhere. It is far quicker than reading its numbers.
func HasCurrency(text string) bool {
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) || strings.ContainsRune("円元원", r) }) {
		return true
	}
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return word == "r" || slices.Contains(currencyWords(), word) })
}

// currency is one found beside a number.
type currency struct {
	name string // in lower case, and "" for none
	size int    // the bytes from the number to its far end
	gap  int    // how far it stands from the number
}

// The gaps between a currency and a number.
const (
	touching = iota
	sameLine
	otherLine
)

func gapOf(c byte) int { return strings.IndexByte(" \n", c) + 1 }

// currencyBefore returns the currency that text ends with.
func currencyBefore(text string) currency {
	var c currency
	rest := text
	if rest != "" {
		if c.gap = gapOf(rest[len(rest)-1]); c.gap != touching {
			rest = rest[:len(rest)-1]
		}
	}
	if sign, size := utf8.DecodeLastRuneInString(rest); unicode.Is(unicode.Sc, sign) {
		c.name, rest = string(sign), rest[:len(rest)-size]
		if country := strings.TrimRightFunc(rest, unicode.IsUpper); sign == '$' && len(rest)-len(country) <= 2 {
			c.name, rest = strings.ToLower(rest[len(country):])+c.name, country
		}
	} else {
		word := strings.TrimSuffix(rest, ".")
		rest = strings.TrimRightFunc(word, unicode.IsLetter)
		word = word[len(rest):]
		if c.name = strings.ToLower(word); !slices.Contains(currencyWords(), c.name) && word != "R" {
			return currency{}
		}
	}
	c.size = len(text) - len(rest)
	return c
}

// currencyAfter returns the currency that text starts with.
func currencyAfter(text string) currency {
	var c currency
	rest := text
	if rest != "" {
		if c.gap = gapOf(rest[0]); c.gap != touching {
			rest = rest[1:]
		}
	}
	first, size := utf8.DecodeRuneInString(rest)
	if !unicode.Is(unicode.Sc, first) && !strings.ContainsRune("円元원", first) {
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsLetter))]
		// Forints, not feet.
		if size = len(word); !slices.Contains(currencyWords(), strings.ToLower(word)) || word == "ft" {
			return currency{}
		}
	}
	c.name, c.size = strings.ToLower(rest[:size]), len(text)-len(rest)+size
	return c
}

// mayHaveThreeDecimals reports whether prices in a currency are ever written
// with mark before three decimals, as fuel, shares and dinars are.
func mayHaveThreeDecimals(name string, leads bool, mark byte) bool {
	switch name {
	case "kwd", "bhd", "omr", "jod", "tnd", "btc", "eth", "₿":
		return true
	case "r$", "brl":
		return mark == ','
	case "€", "eur", "euro", "euros":
		return mark == ',' && !leads
	case "£", "gbp", "usd", "cad", "aud", "nzd", "chf", "¢":
		return mark == '.'
	}
	return strings.HasSuffix(name, "$") && (mark == '.' || !leads)
}

// AreOtherCurrencies reports whether two currencies surely differ. "$" may well be "usd", and "kr" may be "sek".
func AreOtherCurrencies(a, b string) bool {
	signA, codeA := signOf(a)
	signB, codeB := signOf(b)
	if codeA && codeB {
		return a != b
	}
	return signA != "" && signB != "" && !strings.HasSuffix(signA, signB) && !strings.HasSuffix(signB, signA)
}

// signOf is empty for a word, such as "euros", whose sign is not known.
func signOf(name string) (sign string, isCode bool) {
	if unit, err := money.ParseISO(name); err == nil {
		if sign = strings.ToLower(fmt.Sprint(money.NarrowSymbol(unit))); sign == name {
			sign = ""
		}
		return sign, true
	}
	if name == "kr" || name == "zł" || name == "kč" || strings.ContainsFunc(name, unicode.IsSymbol) {
		return name, false
	}
	return "", false
}

// Money writes a value with its currency, as €249.50 or 329 EUR. Without one it is Format.
func Money(value float64, currency string) string {
	text := Format(value)
	if _, cents, _ := strings.Cut(text, "."); len(cents) == 1 && currency != "" {
		text += "0"
	}
	return WithCurrency(text, currency)
}

// WithCurrency puts a sign before an amount, and a code or a word after it.
func WithCurrency(amount, currency string) string {
	if strings.ContainsFunc(currency, unicode.IsSymbol) {
		return strings.ToUpper(currency) + amount
	}
	if _, isCode := signOf(currency); isCode {
		currency = strings.ToUpper(currency)
	}
	return strings.TrimSpace(amount + " " + currency)
}

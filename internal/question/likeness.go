package question

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"apollobar/internal/document"
	"apollobar/internal/document/number"
	"apollobar/internal/plain"
	"apollobar/internal/shop"
)

// Likeness is what a clean check was looking at. It is zero while nothing is remembered.
type Likeness struct {
	// Page is a hash of where the address led, and Folder one of all but its last step if that was elsewhere.
	Page   uint32 `json:"page,omitempty"`
	Folder uint32 `json:"folder,omitempty"`
	// Name is the product's, or else the page's, and SKU is a hash.
	Name string `json:"name,omitempty"`
	SKU  uint32 `json:"sku,omitempty"`
	// Currency is that of the number that was read, and Figure says in words what kind of number that is.
	Currency string `json:"currency,omitempty"`
	Figure   string `json:"figure,omitempty"`
	// Container is a selector for what held the items of a list.
	Container string `json:"container,omitempty"`
	// Size is the bytes of a page's own text, up to that of any long page.
	Size int `json:"size,omitempty"`
}

const (
	maxName = 80
	// A page that has shrunk so many times over is of another sort.
	muchSmaller = 10
)

func shortHash(text string) uint32 {
	if text == "" {
		return 0
	}
	return uint32(xxhash.Sum64String(text))
}

// placeOfAddress leaves out what differs between two spellings of one address.
func placeOfAddress(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(u.Host, "www.") + strings.TrimSuffix(u.Path, "/"))
}

// likenessOf adds the page to what the conditions noted of their number, now or when there last was one.
func (q Question) likenessOf(d *document.Document, reply *Reply, noted Likeness) Likeness {
	place := placeOfAddress(d.URL)
	l := Likeness{Page: shortHash(place), Currency: noted.Currency, Figure: noted.Figure, Container: noted.Container, Size: d.TextSize()}
	if reply.fetched != nil && place != placeOfAddress(reply.fetched.asked.String()) {
		l.Folder = shortHash(path.Dir(place))
	}
	if q.Is(Product) && d.Root != nil {
		name, sku := shop.InPage(d.Root, d.URL).Identity()
		l.Name, l.SKU = name, shortHash(sku)
	}
	l.Name = strings.Clone(plain.Line(cmp.Or(l.Name, d.Title()), maxName))
	return l
}

// doubtOf says why a page like now is plainly about something else than was, or is empty.
// That takes a positive sign: growing, rewording and moving are not ones by themselves.
func (q Question) doubtOf(was, now Likeness) string {
	if was == (Likeness{}) {
		return ""
	}
	shared, within := compareNames(was.Name, now.Name)
	sameSKU, otherSKU := was.SKU != 0 && was.SKU == now.SKU, was.SKU != now.SKU && min(was.SKU, now.SKU) != 0
	moved := now.Page != was.Page && now.Folder != 0
	// An address such as /latest has always led to one page after another, and a site that opens may move its home page.
	opened := !strings.Contains(placeOfAddress(q.URL()), "/") && now.Size > 2*was.Size
	expected := !q.Is(Product) && (now.Folder == was.Folder || opened)
	about := "a page with no name"
	if now.Name != "" {
		about = quote(now.Name)
	}
	switch {
	case sameSKU, within && !otherSKU, was.Name == now.Name && now.Name != "":
	case moved && !expected:
		return fmt.Sprintf("the address now leads to %s, and led to %s", about, cmp.Or(quoteName(was.Name), "another page"))
	case q.Is(Product) && was.Name != "" && now.Name != "" && (!shared || otherSKU && !within):
		return fmt.Sprintf("the page is now about %s, and was about %s", about, quote(was.Name))
	}
	switch {
	case q.Is(MetByAnyPage) && q.Get("select")+q.Get("xpath") == "" && now.Size > 0 && now.Size*muchSmaller < was.Size:
		return "nearly all of the page has gone"
	case number.AreOtherCurrencies(was.Currency, now.Currency):
		return otherCurrency(was.Currency, now.Currency)
	case was.Figure != now.Figure && was.Figure != "" && now.Figure != "" && (was.Figure != aNumber || now.Figure != aPrice):
		return fmt.Sprintf("what is read is now %s, and was %s", now.Figure, was.Figure)
	}
	return ""
}

func otherCurrency(was, now string) string {
	return fmt.Sprintf("the price is now in %s, and was in %s", strings.ToUpper(now), strings.ToUpper(was))
}

func quoteName(name string) string {
	if name == "" {
		return ""
	}
	return quote(name)
}

// compareNames reports whether two names have a word in common, and whether one has nearly all the words of the other.
func compareNames(a, b string) (shared, within bool) {
	few, many := wordsOfName(a), wordsOfName(b)
	if len(few) > len(many) {
		few, many = many, few
	}
	common := len(slices.DeleteFunc(slices.Clone(few), func(word string) bool { return !slices.Contains(many, word) }))
	return common > 0, common > 0 && 3*common >= 2*len(few)
}

var afterName = plain.Pattern(` [|·•»–—-] .*`)

// wordsOfName leaves out the site's name, which follows every page's.
func wordsOfName(name string) []string {
	return strings.FieldsFunc(strings.ToLower(afterName().ReplaceAllString(name, "")), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Two kinds of figure. A number that gains a currency is still the same.
const (
	aNumber = "a number"
	aPrice  = "a price"
)

var secondHand = plain.Pattern(`(?i)(?:^|\PL)(?:used|pre-?owned|refurbished|renewed|open[ -]box|second[ -]hand|gebraucht|b-ware|d.occasion|reconditionné|usad[oa]|usato|reacondicionado|tweedehands)(?:\PL|$)`)

func (p *input) likenessOfFigure(f number.Figure) Likeness {
	text := f.Text
	if p.IsSelected() && !strings.Contains(p.Read(), "\n") { // other lines may be about other offers
		text = p.Read()
	}
	return Likeness{Currency: strings.Clone(f.Currency), Figure: kindOfFigure(f, text, p.was)}
}

// kindOfFigure names the sort of thing that f is, where text is what was read for it.
func kindOfFigure(f number.Figure, text string, was Likeness) string {
	switch {
	case f.Percent:
		return "a percentage"
	case f.Currency == "" && was.Figure == aPrice && !strings.ContainsFunc(text, unicode.IsLetter):
		return aPrice // whose sign has moved out of the part
	case f.Currency == "":
		return aNumber
	case f.Role == number.Instalment, f.Role == number.Rate:
		return "a price by time or quantity"
	case secondHand().MatchString(text):
		return "a second-hand price"
	}
	return aPrice
}

// kindOfVersion names a version by what stands before it in text: another product's name, or for a lone number any word.
func kindOfVersion(version, text string) string {
	before, _, _ := strings.Cut(text, version)
	before = strings.TrimRight(before[max(strings.LastIndexByte(before, '\n')+1, len(before)-maxName):], "vV")
	if !strings.Contains(version, ".") {
		before = strings.TrimRight(before, " :")
	}
	word := before[strings.LastIndexAny(before, " \t\"(/=:@")+1:]
	if word = strings.ToLower(strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })); word == "" {
		return "a version by itself"
	}
	return "a number after " + quote(word)
}

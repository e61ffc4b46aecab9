package question

import (
	"cmp"
	"context"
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
	// Page is a hash of where the address led, and Folder one of all but its last step and its figures if that was elsewhere.
	Page   uint32 `json:"page,omitempty"`
	Folder uint32 `json:"folder,omitempty"`
	// Name is the product's, or else the page's. Heading is the page's own, if that says something else. SKU is a hash.
	Name    string `json:"name,omitempty"`
	Heading string `json:"heading,omitempty"`
	SKU     uint32 `json:"sku,omitempty"`
	// Currency is that of the number that was read, and Figure says in words what kind of number that is.
	Currency string `json:"currency,omitempty"`
	Figure   string `json:"figure,omitempty"`
	// Buyable says that the page of a price showed a way to buy, and Buttons is how many it had in all.
	Buyable bool `json:"buyable,omitempty"`
	Buttons int  `json:"buttons,omitempty"`
	// Container is a selector for what held the items of a list.
	Container string `json:"container,omitempty"`
	// Format is that of a file or of data. It is empty for a command, and for a web page that no browser has made.
	Format string `json:"format,omitempty"`
	// Size is the bytes of a page's own text, up to that of any long page.
	Size int `json:"size,omitempty"`
}

const (
	maxName = 80
	// A page that has shrunk so many times over is of another sort.
	muchSmaller = 10
	// fewWords is the size of a notice, such as a bot check in any language.
	fewWords = 200
)

func shortHash(text string) uint32 {
	if text == "" {
		return 0
	}
	return uint32(xxhash.Sum64String(text))
}

// placeOfAddress leaves out what differs between two spellings of one address.
func placeOfAddress(address string) (place, query string) {
	u, err := url.Parse(address)
	if err != nil {
		return "", ""
	}
	return strings.ToLower(strings.TrimPrefix(u.Host, "www.") + strings.TrimSuffix(u.Path, "/")), u.Query().Encode()
}

// awaitsAbsence reports whether q waits for something to go from a page, which any other page lacks too.
func (q Question) awaitsAbsence() bool { return q.Is(MetByAnyPage) && !q.Is(Compares) }

// likenessOf adds the page to what the conditions noted of their number, now or when there last was one.
func (q Question) likenessOf(ctx context.Context, d *document.Document, reply *Reply, noted Likeness) Likeness {
	place, query := placeOfAddress(d.URL)
	l := Likeness{Page: shortHash(place + query), Currency: noted.Currency, Figure: noted.Figure, Container: noted.Container, Size: d.TextSize()}
	l.Format = formatOf(d)
	if reply.fetched != nil {
		if asked, askedQuery := placeOfAddress(reply.fetched.asked.String()); place+query != asked+askedQuery {
			l.Folder = shortHash("/" + withoutFigures(path.Dir(place)))
		}
	}
	if d.Root != nil && (q.Is(Product) || q.awaitsAbsence() && strings.Contains(d.Body, `sku"`)) {
		page := shop.InPage(ctx, d.Root, d.URL)
		name, sku := page.Identity()
		if l.Name, l.SKU = name, shortHash(sku); q.Is(Numeric) && !q.Is(Items) && !slices.Equal(q.Conditions(), []string{"above"}) {
			l.Buyable, l.Buttons = page.Buttons()
		}
	}
	if l.Name == "" {
		l.Name, l.Heading = d.Names()
	}
	l.Name, l.Heading = strings.Clone(plain.Line(l.Name, maxName)), strings.Clone(plain.Line(l.Heading, maxName))
	return l
}

// anyFormat is that of a text which may well give way to a web page, or which a browser shows as one.
const anyFormat = "any"

func formatOf(d *document.Document) string {
	if d.URL == "" || d.Format == document.HTML && !d.Rendered {
		return ""
	}
	return cmp.Or(map[document.Format]string{document.JSON: "JSON", document.XML: "XML", document.PDF: "a PDF"}[d.Format], anyFormat)
}

// otherPage says why the page that the address has landed on is plainly another than was, or is empty.
func (q Question) otherPage(was, now Likeness, landed string) string {
	if was.SKU != 0 && was.SKU == now.SKU {
		return ""
	}
	if was.Name == now.Name && was.Heading != "" && now.Heading != "" { // a site may have one title for all its pages
		was.Name, now.Name = was.Heading, now.Heading
	}
	asked, _ := placeOfAddress(q.URL())
	shared, alike := compareNames(was.Name, now.Name, asked)
	otherSKU := was.SKU != now.SKU && min(was.SKU, now.SKU) != 0
	if alike && !otherSKU || was.Name == now.Name && now.Name != "" {
		return ""
	}

	place, _ := placeOfAddress(landed)
	moved := now.Page != was.Page && now.Folder != 0
	// An address such as /latest has always led to one page after another, and a site that opens may lead on to a page within it.
	inSeries := now.Folder == was.Folder && !q.awaitsAbsence()
	opened := place != asked && strings.Contains(place+"/", asked+"/") && now.Size > 2*was.Size
	switch {
	case moved && (q.Is(Product) || !inSeries && !opened):
		return fmt.Sprintf("the address now leads to %s, and led to %s", cmp.Or(quoteName(now.Name), "a page with no name"), cmp.Or(quoteName(was.Name), "another page"))
	case was.Name != "" && now.Name != "" && (q.Is(Product) && !shared || otherSKU && !alike):
		return fmt.Sprintf("the page is now about %s, and was about %s", quote(now.Name), quote(was.Name))
	case q.Is(MetByAnyPage) && was.Name != "" && !shared && now.Size > 0 && now.Size < fewWords && was.Size > 2*fewWords:
		return fmt.Sprintf("a few words now stand in place of %s", quote(was.Name))
	}
	return ""
}

// doubtOf says why a page like now is plainly about something else than was, or is empty.
// That takes a positive sign: growing, rewording and moving are not ones by themselves.
func (q Question) doubtOf(was, now Likeness, landed string) string {
	if was == (Likeness{}) {
		return ""
	}
	if why := q.otherPage(was, now, landed); why != "" {
		return why
	}
	isPlainPrice := now.Figure == aPrice && (was.Figure == aNumber || was.Figure == aUsedPrice)
	switch {
	case q.Is(MetByAnyPage) && q.Get("select")+q.Get("xpath") == "" && now.Size > 0 && now.Size*muchSmaller < was.Size:
		return "nearly all of the page has gone"
	case q.Is(MetByAnyPage) && now.Format == "" && was.Format != "" && was.Format != anyFormat:
		return "a web page now stands in place of " + was.Format
	case number.AreOtherCurrencies(was.Currency, now.Currency):
		return otherCurrency(was.Currency, now.Currency)
	case was.Buyable && !now.Buyable && now.Buttons < was.Buttons: // a button in new words is still one
		return "the button to buy it has gone"
	case was.Figure != now.Figure && was.Figure != "" && now.Figure != "" && !isPlainPrice:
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

// Kinds of figure. A number that gains a currency is still the same, and nobody minds a new thing for the price of a used one.
const (
	aNumber    = "a number"
	aPrice     = "a price"
	aUsedPrice = "a second-hand price"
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
		return aUsedPrice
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

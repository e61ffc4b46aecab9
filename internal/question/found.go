package question

import "apollobar/internal/shop"

// Found is what a first look at a page turned up.
type Found struct {
	// Find is the part that was chosen to read, if one was.
	shop.Find
	Variants []shop.Variant `json:"variants,omitempty"`
	// Items are the first few of a list, and Feed is the address of the page's own.
	Items []string `json:"items,omitempty"`
	Feed  string   `json:"feed,omitempty"`
	// Advice warns of a question that does not suit the page.
	Advice string `json:"advice,omitempty"`
}

// Keys calls set with each key that the watch needs in order to go on reading that part.
func (f *Found) Keys(set func(key, value string)) {
	if f.Select != "" {
		set("select", f.Select)
	}
	if f.Decimal != "" {
		set("decimal", f.Decimal)
	}
}

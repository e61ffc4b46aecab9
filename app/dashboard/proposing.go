package dashboard

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/files/config"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/secret"
	"apollobar/internal/shop"
)

const maxName = 80

// proposal is what a page is, and what could be awaited of it.
type proposal struct {
	Name, About string
	Trouble     trouble
	Offers      []offer
	// Variants are a product's sizes or colours.
	Variants []offer
	// found has the part to read for each condition that needs one.
	found map[string]question.Found
}

// propose answers a pasted address, or words in place of one.
func (s *site) propose(r *http.Request) outcome {
	if words := strings.TrimSpace(r.PostForm.Get("url")); isWords(words) {
		return s.proposeNews(words)
	}
	sub, refusal := s.submissionOf(r)
	if refusal != nil {
		return *refusal
	}
	p, err := readPage(r.Context(), s, sub.draft, proposalFor)
	if err != nil {
		mistake := ofAddress(err, r.PostForm)
		switch mistake.Class {
		case "status 404", "status 410":
			p = proposal{About: "There is no such page today.", Offers: []offer{offerOf("It goes live", "exists", "try")}}
		case "not text":
			p = proposal{About: "A file", Offers: []offer{offerOf("The file changes", "changes", "try")}}
		default:
			return rejected(mistake)
		}
	}
	s.proposals.keep(sub.draft.Get("url"), proposal{Name: p.Name, found: p.found})
	return s.fragment("proposal", p)
}

// isWords reports whether text is no address, not even one that lacks its scheme.
func isWords(text string) bool {
	first, _, several := strings.Cut(text, " ")
	return text != "" && !strings.Contains(first, "/") && (several || !strings.ContainsAny(text, ".:") && text != "localhost")
}

func (s *site) proposeNews(words string) outcome {
	settings, err := config.LoadOrDefault(s.dispatcher.Home().Config())
	if err != nil {
		return rejected(err)
	}
	address, err := settings.NewsURL(words)
	switch {
	case err != nil:
		return rejected(problem.From(err).WithKey("url"))
	case secret.In(address):
		return rejected(problem.Of("url", "news_search in config.yaml names a secret, which the dashboard never writes; use apollo-watch add --news"))
	}
	return s.fragment("proposal", proposal{
		Name: plain.Line(words, maxName), About: "That is not an address. Search the news for it, at " + hostOf(address) + "?",
		Offers: []offer{
			offerOf("Any new article", "new_item", "try").with("url", address),
			offerOf("An article answers a question…", "ask", "value").with("url", address),
		},
	})
}

func proposalFor(ctx context.Context, page *document.Part) (proposal, error) {
	p := proposal{Name: nameOf(page), About: "A page"}
	onePart := offerOf("A change in one part…", "changes", "choose")
	if page.IsFeed() {
		items, err := page.Items(ctx)
		if p.About = "A feed"; len(items) > 0 {
			p.About += ". Its first item is " + document.Quote(shown(items[0].Title))
		}
		p.Offers = []offer{
			offerOf("Any new item", "new_item", "try"), offerOf("An item mentions…", "new_item", "value"), offerOf("An item answers a question…", "ask", "value"),
		}
		return p, err
	}
	switch page.Format {
	case document.HTML:
		if summary, ok := shop.Summarize(page.Root, page.URL); ok {
			p = proposalOfProduct(summary, p.Name)
			p.found = partsOfProduct(shop.InPage(page.Root, page.URL))
			// A price alone may be on any page, so that gets the usual offers too.
			if summary.InStock != nil {
				p.Offers = append(p.Offers, onePart)
				return p, nil
			}
		}
	case document.JSON:
		p.About = "Data, as JSON"
	}
	// A page could name a secret in its feed's address, to have that sent to it.
	if feed := page.FeedLink(); feed != "" && !secret.In(feed) {
		p.About, p.Offers = "A page with a feed", append(p.Offers, offerOf("A new item in its feed", "new_item", "try").with("url", feed))
	}
	p.Offers = append(p.Offers,
		offerOf("Any change", "changes", "try").with("select", ""), onePart,
		offerOf("A phrase appears…", "contains", "value"), offerOf("It answers a question…", "ask", "value"))
	_, err := page.Text()
	if err = cmp.Or(err, page.Unfinished()); err != nil {
		p.Trouble = troubleOf(terms, "", problem.From(err))
	}
	return p, nil
}

func proposalOfProduct(s shop.Summary, title string) proposal {
	p := proposal{Name: cmp.Or(plain.Line(shown(s.Name), maxName), title), About: cmp.Or(shown(s.Price), "A product"), Variants: variantOffers(s.Variants)}
	if s.InStock != nil && *s.InStock {
		p.About += ", in stock"
	} else if s.InStock != nil {
		p.About, p.Offers = p.About+", out of stock", []offer{offerOf("Back in stock", "in_stock", "try").keeping("drops", "below")}
	}
	if s.Price != "" {
		p.Offers = append(p.Offers, offerOf("Any drop in price", "drops", "try").keeping("in_stock"), offerOf("A price below…", "below", "value").keeping("in_stock"))
	}
	return p
}

func partsOfProduct(page *shop.Page) map[string]question.Found {
	price, _ := page.FindPrice()
	stock, _ := page.FindStock()
	return map[string]question.Found{"below": {Find: price}, "above": {Find: price}, "drops": {Find: price}, "in_stock": {Find: stock}}
}

// nameOf is what a page calls itself, or its product.
func nameOf(page *document.Part) string {
	if page.Root == nil {
		return ""
	}
	return plain.Line(shown(markup.Title(page.Root, maxName)), maxName)
}

package dashboard

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/number"
	"apollobar/internal/files/config"
	"apollobar/internal/locate"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/problem"
	"apollobar/internal/question"
	"apollobar/internal/secret"
	"apollobar/internal/shop"
)

const (
	maxName    = 80
	shownItems = 3
)

// proposal is what a page is, and what could be awaited of it.
type proposal struct {
	Name, About string
	Trouble     trouble
	Offers      []offer
	// Items are the first of a list, and Filters ask something of each new one.
	Items   []string
	Filters []offer
	// Variants are a product's sizes or colours.
	Variants []offer
	// isProduct is what the page's data says, and mayNeedBrowser that something is missing which a script may fill in.
	isProduct, mayNeedBrowser bool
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
	p := proposal{Name: nameOf(page), About: "A page", found: map[string]question.Found{}}
	onePart := offerOf("A change in one part…", "changes", "choose")
	if page.IsFeed() {
		items, err := page.Items(ctx)
		if p.About = "A feed"; len(items) > 0 {
			p.About += ". Its first item is " + document.Quote(shown(items[0].Title))
		}
		p.Offers, p.Filters = []offer{offerOf("Any new item", "new_item", "try"), offerOf("An item answers a question…", "ask", "value")}, filterOffers()
		return p, err
	}
	switch page.Format {
	case document.HTML:
		// A price alone may be on any page, so that gets the usual offers too.
		if p.offerProduct(ctx, page) {
			p.Offers = append(p.Offers, onePart)
			return p, nil
		}
		p.offerList(ctx, page)
	case document.JSON:
		p.About = "Data, as JSON"
	}
	// A page could name a secret in its feed's address, to have that sent to it.
	if feed := page.FeedLink(); feed != "" && !secret.In(feed) {
		p.Offers = append(p.Offers, offerOf("A new item in its feed", "new_item", "try").with("url", feed).with("select", ""))
	}
	p.Offers = append(p.Offers,
		offerOf("Any change", "changes", "try").with("select", ""), onePart,
		offerOf("A phrase appears…", "contains", "value"), offerOf("It answers a question…", "ask", "value"))
	_, err := page.Text()
	if err = cmp.Or(err, page.Unfinished()); err != nil {
		p.Trouble, p.mayNeedBrowser = troubleOf(terms, "", problem.From(err)), true
	}
	if p.mayNeedBrowser && page.MayNeedBrowser() {
		p.Offers = append(p.Offers, offer{Label: "Render in Chrome", Fields: url.Values{"render": {"on"}}, Then: "look"})
	}
	return p, nil
}

// offerList adds the list that a page is about. Where its items have prices, the page has none of its own.
func (p *proposal) offerList(ctx context.Context, page *document.Part) {
	list, err := locate.FindList(ctx, page.Document)
	priced := len(slices.DeleteFunc(slices.Clone(list.First), func(item string) bool { return !number.HasCurrency(item) }))
	if err != nil || p.isProduct && 2*priced <= len(list.First) { // a product's details
		return
	}
	about := "A list of " + present.Count(list.Count, "item", "items")
	if list.Count == 0 {
		about, p.mayNeedBrowser = "A list that is empty now", true
	}
	if priced > 1 && !p.isProduct || p.Offers == nil {
		p.About, p.Offers = about, nil
	} else {
		p.About += ". " + about
	}
	for _, item := range list.First[:min(len(list.First), shownItems)] {
		p.Items = append(p.Items, shown(item))
	}
	p.Offers = append(p.Offers, offerOf("Any new item", "new_item", "try").with("select", list.Selector))
	p.Filters, p.found["new_item"] = filterOffers(), question.Found{Find: shop.Find{Select: list.Selector}}
}

// nameOf is what a page calls itself, or its product.
func nameOf(page *document.Part) string {
	if page.Root == nil {
		return ""
	}
	return plain.Line(shown(markup.Title(page.Root, maxName)), maxName)
}

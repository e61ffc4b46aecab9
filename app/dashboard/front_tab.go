package dashboard

import (
	"crypto/rand"
	"net/http"
	"net/url"

	"apollobar/internal/present"
	"apollobar/internal/problem"
)

// frontTab is what Watch This Page found: an address, or why there is none.
type frontTab struct {
	Address string
	Trouble trouble
}

// FrontTabAddress is AddAddress for the page in the person's browser, or with the reason why that is not known.
// The link holds only a random name for those, so that no link can have a page fetched or words shown.
func (s *Server) FrontTabAddress(page string, why error) (string, error) {
	link, err := s.AddAddress()
	if err != nil {
		return "", err
	}
	if u, err := url.Parse(page); err == nil && u.Host == s.site.host {
		why = problem.Of("", "the page in front was Apollo Bar's own; go to the page that you want to watch, and try again")
	}
	tab, name := frontTab{Address: page}, rand.Text()
	if why != nil {
		tab = frontTab{Trouble: troubleOf(present.Buttons, why.Error(), problem.From(why))}
	}
	s.site.frontTabs.keep(name, tab)
	return link + "&tab=" + name, nil
}

// frontTabOf is empty for a form that Watch This Page did not open lately.
func (s *site) frontTabOf(r *http.Request) frontTab {
	tab, _ := s.frontTabs.find(r.URL.Query().Get("tab"))
	return tab
}

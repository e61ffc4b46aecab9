package render

import (
	"cmp"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"

	"apollobar/internal/check/fetch"
)

type requestParams struct {
	ID      string  `json:"requestId"`
	Headers []field `json:"headers,omitempty"`
}

type field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// addHeaders lets a request go, with the watch's headers if it is to the watch's own
// site. The browser stops again at each redirect, and carries nothing over.
func (t *tab) addHeaders(e event) error {
	params := requestParams{ID: e.RequestID}
	if u, err := url.Parse(e.Request.URL); err == nil && len(t.header) > 0 && t.req.MaySend(u) {
		header := http.Header{}
		for name, value := range e.Request.Headers {
			header.Set(name, value)
		}
		maps.Copy(header, t.header)
		for name, values := range header {
			// The browser refuses a request with a Host, and takes cookies from its jar.
			if name != "Host" && name != "Cookie" {
				params.Headers = append(params.Headers, field{name, strings.Join(values, ", ")})
			}
		}
	}
	return t.send("Fetch.continueRequest", params)
}

// setCookies puts the watch's Cookie header in the browser's jar, for its own host
// with and without www.
func (t *tab) setCookies() error {
	asked := t.req.URL
	hosts := []string{asked.Host}
	if bare, ok := strings.CutPrefix(asked.Host, "www."); ok {
		hosts = append(hosts, bare)
	} else if net.ParseIP(asked.Hostname()) == nil {
		hosts = append(hosts, "www."+asked.Host)
	}
	port, _ := net.LookupPort("tcp", cmp.Or(asked.Port(), asked.Scheme))
	type cookie struct {
		field
		urlParams
		Secure bool `json:"secure"`
		Port   int  `json:"sourcePort"`
	}
	var cookies []cookie
	for pair := range strings.SplitSeq(strings.Join(t.header["Cookie"], ";"), ";") {
		if name, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok {
			for _, host := range hosts {
				cookies = append(cookies, cookie{field{name, value}, urlParams{asked.Scheme + "://" + host + "/"}, asked.Scheme == "https", port})
			}
		}
	}
	if len(cookies) == 0 {
		return nil
	}
	err := t.call("Network.setCookies", struct {
		Cookies []cookie `json:"cookies"`
	}{cookies}, nil)
	if _, refused := errors.AsType[*refusal](err); refused {
		return fetch.Errorf("cookie", "the browser refuses the Cookie in {headers}; copy it again, and use an https address")
	}
	return err
}

// declinePassword closes the browser's password box, so that the 401 shows.
func (t *tab) declinePassword(e event) error {
	type answer struct {
		Response string `json:"response"`
	}
	return t.send("Fetch.continueWithAuth", struct {
		ID     string `json:"requestId"`
		Answer answer `json:"authChallengeResponse"`
	}{e.RequestID, answer{"CancelAuth"}})
}

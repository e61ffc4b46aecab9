package dashboard

import (
	"crypto/subtle"
	"net/http"
	"net/url"

	"apollobar/internal/secret"
)

const (
	maxBody = 64 << 10

	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)

// guard stands before every route.
func (s *site) guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Frame-Options", "DENY")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		// These two keep the token out of other sites' logs and off the disk.
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")

		switch {
		case r.Host != s.host: // another name for this address is how a web page would get in
			http.Error(w, "The dashboard answers only at "+s.host+". Choose Active Watches… in the Apollo Bar menu.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
			http.Error(w, "This address is incomplete or out of date. Choose Active Watches… in the Apollo Bar menu, or run apollo-watch dashboard.", http.StatusForbidden)
		default:
			http.MaxBytesHandler(next, bodyLimit(r)).ServeHTTP(w, r)
		}
	})
}

// refuseReferences stands before every POST: whoever could name a secret here could have it sent to them.
func refuseReferences(posted url.Values) outcome {
	for field, values := range posted {
		if secret.In(values...) {
			o := refused(http.StatusUnprocessableEntity, "a secret can be named only in watches.yaml or config.yaml, or from a terminal; type the value itself, or make this change there")
			o.Field = field
			return o
		}
	}
	return outcome{}
}

package dashboard

import (
	"net/http"
	"net/url"

	"apollobar/internal/plain"
	"apollobar/internal/secret"
)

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

// withoutReferences is a saved value as a form's field holds it, so that it can be posted back unchanged.
func withoutReferences(value string) string { return secret.Replace(value, plain.Hidden) }

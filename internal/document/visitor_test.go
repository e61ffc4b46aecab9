package document

import (
	"context"
	"strings"
	"testing"
)

func TestVisitor(t *testing.T) {
	article := "<p>" + strings.Repeat("Please sign in at the desk when you arrive. ", 60)
	for page, want := range map[string]Visitor{
		article: Anyone,
		article + `<a href="/blog/login-tips">Tips</a><a href="/catalog-out">Old</a>`: Anyone,
		article + `<input type=password><input type=password>`:                        Anyone,
		article + `<div hidden><input type=password><a href=/login>Sign in</a></div>`: Anyone,

		article + `<a href="/a">Sign in</a>`:                             Stranger,
		article + `<a href="/login?next=/">Logga in</a>`:                 Stranger,
		article + `<form><input type=password></form>`:                   Stranger,
		article + `<button>Log in</button><a hidden href=/logout>Go</a>`: Stranger,
		`<p>Your session has expired.</p>`:                               Stranger,

		article + `<a href="/users/sign_out">Logga ut</a><a href=/login>Log in with another account</a>`: Member,
		article + `<div hidden><form action=/logout></form></div><a href=/login>Add an account</a>`:      Member,
		`<input type=password><input type=submit value="Sign out">`:                                      Member,
	} {
		got, err := Read(t.Context(), Raw{Body: []byte(page), ContentType: "text/html", URL: "http://shop.test/"}, func(_ context.Context, d *Document) (Visitor, error) {
			return d.Visitor(), nil
		})
		if got != want {
			t.Errorf("%s: got %d, want %d: %v", strings.TrimPrefix(page, article), got, want, err)
		}
	}
}

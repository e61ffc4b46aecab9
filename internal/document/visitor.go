package document

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/plain"
)

// SignInCure is for a page that only members get.
const SignInCure = "sign in with `apollo-watch sign-in ADDRESS` and add {signed_in: true}"

var (
	signInControl  = wholeSentence(`(?:(?:register|sign up|join) ?(?:/|or|\|) ?)?(?:sign|log)[ -]?in(?: ?(?:/|or|\|) ?\w+(?: up)?| (?:to|with) .*| again)?|anmelden|einloggen|connexion|se connecter|iniciar sesión`)
	signOutControl = wholeSentence(`(?:sign|log)[ -]?(?:out|off)(?: .*)?|abmelden|ausloggen|déconnexion|se déconnecter|cerrar sesión`)
	signInTarget   = plain.Pattern(`(?i)(?:^|/)(?:log|sign)[-_]?in(?:\.\w+)?/?(?:[?#]|$)`)
	signOutTarget  = plain.Pattern(`(?i)(?:\b|_)(?:log|sign)[-_]?(?:out|off)`)
	signInPlea     = plain.Pattern(`session (?:has |is )?(?:expired|ended|timed out)|(?:please|must|need to) (?:sign|log) ?in\b|(?:sign|log) ?in (?:to|again|required)\b|` +
		`you(?: are|'re| have been|'ve been| were) (?:(?:signed|logged) out|not (?:signed|logged) in)|must be (?:signed|logged) in`)
)

// Visitor is whom a page takes its reader for.
type Visitor int

// A Member is offered a way to sign out, and a Stranger a way to sign in.
const (
	Anyone Visitor = iota
	Member
	Stranger
)

// Visitor tells whom the page was made for. Many pages hold both ways and hide one, so what is shown counts first.
func (d *Document) Visitor() Visitor {
	var signsIn, linksIn, holdsOut bool
	passwords := 0
	if d.Root != nil {
		for n := range d.Root.Descendants() {
			isPassword := n.DataAtom == atom.Input && strings.EqualFold(markup.Attr(n, "type"), "password")
			label, target := control(n)
			in, to, out := signInControl().MatchString(label), signInTarget().MatchString(target), signOutControl().MatchString(label) || signOutTarget().MatchString(target)
			holdsOut = holdsOut || out
			switch {
			case !isPassword && !in && !to && !out, markup.Within(n, markup.Hidden):
			case out:
				return Member
			case isPassword:
				passwords++ // a form to change one has several
			default:
				signsIn, linksIn = signsIn || in, true
			}
		}
	}
	switch {
	case signsIn, passwords == 1, d.short != nil && len(d.short.text) <= maxMarkedText && signInPlea().MatchString(d.short.text):
		return Stranger
	case holdsOut:
		return Member
	case linksIn:
		return Stranger
	}
	return Anyone
}

// control gives the words on a link or a button, in lower case, and where a link or a form leads.
func control(n *html.Node) (label, target string) {
	const longest = 60
	switch n.DataAtom {
	case atom.Form:
		return "", markup.Attr(n, "action")
	case atom.A, atom.Button:
		label, _ = markup.ShortText(n, longest)
	case atom.Input:
		label = markup.Attr(n, "value")
	}
	return strings.ToLower(strings.TrimSpace(label)), markup.Attr(n, "href")
}

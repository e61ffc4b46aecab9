package document

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

// ErrorPage is the class of the error for a page that says "not found" or the like, and little else.
const ErrorPage = "error page"

var (
	errorHeadline = wholeSentence(
		`(?:oops, |sorry, )?(?:error )?(?:[45]\d\d:? )?(?:error:? )?(?:(?:page |file )?not found|too many requests|(?:internal )?server error|bad gateway|`+
			`service (?:temporarily )?unavailable|gateway time-?out|rate limit exceeded|something went wrong|an (?:unexpected )?error (?:has )?occurred)`,
		`(?:404: )?(?:this|the|that) page (?:could not be found|can(?:not|'t) be found|does(?: not|n't) exist|has moved)|error [45]\d\d|[45]\d\d error`,
		`(?:404 )?(?:seite nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|página não encontrada|pagina non trovata|pagina niet gevonden)`,
		`(?:(?:the |this |our )?(?:web)?site is |we(?: are|'re) )?(?:currently |temporarily |briefly )?(?:down for|unavailable for|under|undergoing) (?:scheduled )?maintenance`,
		`site maintenance|maintenance mode|wartungsarbeiten|we(?: will|'ll) be (?:right back|back (?:soon|shortly))`,
		`error establishing a database connection|(?:application|fatal) error: .*|upstream connect error .*|no healthy upstream`,
		`welcome to nginx|apache2 \w+ default page: it works|you (?:are being|will be) redirected`,
	)
	failedPart     = plain.Pattern(`^error\b|try again|(?:failed|unable) to load|(?:not|n.t) (?:be )?load|fehler\b|erreur\b|un error|errore\b|um erro|fout opgetreden`)
	signInHeadline = wholeSentence(`(?:please )?(?:sign|log) ?in(?: to .*| required)?|anmelden|connexion|iniciar sesión`)
	signInAddress  = plain.Pattern(`(?i)(?:log|sign)[-_]?[io]n`)
)

// Screen returns the error of WrongPage for raw, or one if that cannot be read in time.
func Screen(ctx context.Context, raw Raw) error {
	if isPDF(raw) { // of which raw may be only the start
		return nil
	}
	_, err := Read(ctx, raw, func(_ context.Context, d *Document) (struct{}, error) { return struct{}{}, d.WrongPage() })
	return err
}

// WrongPage returns an error if a Challenge, an ErrorPage or a sign-in form is there in place of the page.
func (d *Document) WrongPage() error {
	if err := cmp.Or(d.challenge(), d.ErrorPage()); err != nil || !d.asksToSignIn() {
		return err
	}
	return problem.Errorf("sign-in page", "the site answered with a sign-in form, not the page asked for; "+SignInCure+", or watch a public page")
}

// ErrorPage returns an error of that class if the document is one.
func (d *Document) ErrorPage() error {
	if sign := d.short.headed(errorHeadline(), maxMarkedText); sign != "" {
		return problem.Errorf(ErrorPage, "the site answered with an error page (%s), not the page asked for; if that lasts, check the address", Quote(sign))
	}
	return nil
}

// IsHeadedBy reports whether words are in the headline that makes the document an ErrorPage.
func (d *Document) IsHeadedBy(words string) (found bool) {
	if phrase, ok := prose.NewPhrase(words); ok {
		_, _, found = phrase.Find(d.short.headed(errorHeadline(), maxMarkedText))
	}
	return found
}

func (d *Document) asksToSignIn() bool {
	return d.Root != nil && !d.IsOutput() && d.short.headed(signInHeadline(), maxMarkedText) != "" && !signInAddress().MatchString(d.URL) &&
		markup.First(d.Root, func(n *html.Node) bool {
			return n.DataAtom == atom.Input && strings.EqualFold(markup.Attr(n, "type"), "password") && !markup.Within(n, markup.Hidden)
		}) != nil
}

// ReadsAsError reports whether the Text of a part that was picked says that something failed.
func (p *Part) ReadsAsError() bool {
	if !p.IsSelected() || len(p.read) > MaxLine {
		return false
	}
	return slices.ContainsFunc(sentenceEnd().Split(strings.ToLower(prose.Start(p.read, MaxLine)), -1), func(sentence string) bool {
		return errorHeadline().MatchString(sentence) || failedPart().MatchString(sentence)
	})
}

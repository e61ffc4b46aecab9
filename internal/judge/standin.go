package judge

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

const causeErrorPage = "error page"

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
	signInHeadline = wholeSentence(`(?:please )?(?:sign|log) ?in(?: to .*| required)?|anmelden|connexion|iniciar sesión`)
	signInAddress  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:log|sign)[-_]?[io]n`) })
)

// IsErrorPage reports whether doc says "not found", "down for maintenance" or the like, and little else.
func IsErrorPage(doc Document) bool { return screen(doc, causeErrorPage, (*source).errorPage) != nil }

func (s *source) errorPage() error {
	if sign := s.notice.headed(errorHeadline(), maxMarkedText); sign != "" {
		return errorf(causeErrorPage, "the site answered with an error page (%s), not the page asked for; if that lasts, check the address", quote(sign))
	}
	return nil
}

// strayWords returns an error if words were found on an error page, unless that page is what was awaited.
func (s *source) strayWords(words string) error {
	err := s.errorPage()
	if err == nil {
		return nil
	}
	if phrase, ok := prose.NewPhrase(words); ok {
		if _, _, found := phrase.Find(s.notice.headed(errorHeadline(), maxMarkedText)); found {
			return nil
		}
	}
	return err
}

// standIn returns an error if text is there in place of the page, which would pass for a change or a phrase's going.
func (p *part) standIn(text string) error {
	if err := p.errorPage(); err != nil {
		return err
	}
	if p.asksToSignIn() {
		return errorf("sign-in page", "the site answered with a sign-in form, not the page asked for; send your browser's Cookie in headers, or watch a public page")
	}
	if p.format == jsonFormat && p.program == "" {
		if err := p.failedJSON(); err != nil {
			return err
		}
	}
	return p.unfinished(text)
}

// failedJSON returns an error for JSON that breaks off, or that holds nothing but an error.
func (s *source) failedJSON() error {
	if !json.Valid([]byte(s.body)) {
		if _, err := jq.Decode(s.body); errors.Is(err, io.ErrUnexpectedEOF) {
			return errorf("not JSON", "%s is JSON that breaks off in the middle; if that lasts, check the address", s.name())
		}
	}
	var members map[string]json.RawMessage
	if len(s.body) > maxNoticeText || json.Unmarshal([]byte(s.body), &members) != nil {
		return nil
	}
	delete(members, "code")
	delete(members, "message")
	if fault := string(members["error"]); len(members) == 1 && !slices.Contains([]string{"", "null", "false", "0", `""`}, fault) {
		return errorf(causeErrorPage, "the site answered with an error, %s; if that lasts, check the address and headers", quote(s.body))
	}
	return nil
}

func (s *source) asksToSignIn() bool {
	return s.root != nil && !s.isOutput() && s.notice.headed(signInHeadline(), maxMarkedText) != "" && !signInAddress().MatchString(s.url) &&
		markup.First(s.root, func(n *html.Node) bool {
			return n.DataAtom == atom.Input && strings.EqualFold(markup.Attr(n, "type"), "password") && !markup.Within(n, markup.Hidden)
		}) != nil
}

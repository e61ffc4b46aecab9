package plain

import (
	"regexp"
	"sync"
)

// Hidden stands where a secret was.
const Hidden = "•••"

// Each pattern's first group is kept and the rest of its match is hidden.
var secretPatterns = sync.OnceValue(func() []*regexp.Regexp {
	const name = `[\w.-]*(?:token|secret|passw(?:or)?d|passphrase|api[_-]?key|access[_-]?key|signature|credential)[\w-]*`
	const value = `(?:'[^']*'|"[^"]*"|[^\s&#'"]+)`
	return []*regexp.Regexp{
		regexp.MustCompile(`(://)[^/\s"]+(@)`),
		// A password with a slash in it, which is told from a port by not being a number.
		regexp.MustCompile(`(://)[\w.%+~-]+:\d*[^\d/?#\s"][^\s"]*(@)`),
		regexp.MustCompile(`(?i)([?&#](?:key|auth|sig|pass|pw|pwd|session|sid|appid)=)[^\s&#'"]+`),
		regexp.MustCompile(`(?i)((?:^|[\s?&#;'"(])` + name + `=)` + value),
		regexp.MustCompile(`(?i)(--` + name + ` +)` + value),
		regexp.MustCompile(`(?i)(\b(?:authorization|cookie): *|['"]` + name + `: *)[^'"\n]+`),
		regexp.MustCompile(`(\b(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk_live_))[\w-]{16,}`),
		regexp.MustCompile(`(\bBearer +)[\w.~+/=-]{8,}`),
		regexp.MustCompile(`(\s(?:-u|--user)[ =]*['"]?[^\s:'"]+:)[^\s'"]+`),
	}
})

// Redact hides what is plainly a credential in an address, a command line or an
// error: a password in a URL, an Authorization header, a value named like a token.
func Redact(s string) string {
	for _, pattern := range secretPatterns() {
		s = pattern.ReplaceAllString(s, "${1}"+Hidden+"${2}")
	}
	return s
}

// Aside makes a program's or a server's words fit to follow a cause: " (words)", or nothing.
func Aside(words string) string {
	if words = Line(Redact(Text(words)), 200); words == "" {
		return ""
	}
	return " (" + words + ")"
}

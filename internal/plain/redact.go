package plain

import (
	"regexp"
	"sync"
)

// Hidden stands where a secret was.
const Hidden = "•••"

const (
	secretWord = `(?:token|secret|passw(?:or)?d|passphrase|api[_-]?key|access[_-]?key|signature|credential)`
	// A label ends in its word, since a program also prints "tokens: 512".
	secretLabel = `[\w.-]*(?:` + secretWord + `|(?:api|access|private|secret)[ _-]?key|credentials)`
	assigned    = `[ \t]*(?:=>|:=|[:=])`
	quoted      = `\\"[^"\n]*\\"|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`
)

// Each pattern's first group is kept, as is any second, and the rest of its match is hidden.
var secretPatterns = sync.OnceValue(func() []*regexp.Regexp {
	const name = `[\w.-]*` + secretWord + `[\w-]*`
	const value = `(?:'[^']*'|"[^"]*"|[^\s&#'"]+)`
	option := func(program, flag string) string { return `\b(?:` + program + `)(?: [^|;\n]*?)?? ` + flag }
	login := `(?:\s(?:-u|--(?:proxy-)?user|--auth)|` + option("curl", `-[a-zA-Z]*[uU]`) + `|` + option("https?|xh", "-a") + `)[ =]*`
	return []*regexp.Regexp{
		regexp.MustCompile(`(://)[^/\s"]+(@)`),
		// A password with a slash in it, which is told from a port by not being a number.
		regexp.MustCompile(`(://)[\w.%+~-]+:\d*[^\d/?#\s"][^\s"]*(@)`),
		regexp.MustCompile(`(?i)([?&#](?:key|auth|sig|pass|pw|pwd|session|sid|appid)=)[^\s&#'"]+`),
		regexp.MustCompile(`(?i)((?:^|[\s?&#;'"(])` + name + `=)` + value),
		regexp.MustCompile(`(?i)(--` + name + ` +)` + value),
		regexp.MustCompile(`(?i)(\b(?:authorization|cookie): *|['"](?:` + name + `|[\w-]+-auth): *)[^'"\n]+`),
		// A member of JSON, or of what a language prints in its likeness.
		regexp.MustCompile(`(?i)(['"](?:` + secretLabel + `|authorization|cookie)\\?['"]` + assigned + `[ \t]*)(?:` + quoted + `|[^\s,{}\[\]]+)`),
		regexp.MustCompile(`(\b(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk_live_))[\w-]{16,}`),
		regexp.MustCompile(`(\bBearer +)[\w.~+/=-]{8,}`),
		regexp.MustCompile(`(?i)(<` + secretLabel + `>)[^<\n]+(</)`),
		regexp.MustCompile(`(\b(?:[A-Z\d_]+_(?:PASS|PWD?)|PGPASS)=)` + value),
		// These have no label, and only the program's option says what they are.
		regexp.MustCompile(`(` + login + `['"][^\s:'"]+:)[^'"\n]+`),
		regexp.MustCompile(`(` + login + `[^\s:'"]+:)` + value),
		regexp.MustCompile(`(` + option("sshpass", "-p *") + `|` + option(`mysql\w*|mariadb`, "-p") + `|` + option("redis-cli", "-a +") + `|` +
			option("smbclient", `-U *[^\s%]+%`) + `|` + option("curl", `(?:-d|-F|--data\S*) *['"]?(?:pass|pwd?)=`) + `)` + value),
		regexp.MustCompile(`(` + option("curl", `(?:-b|--cookie) +`) + `)(?:'[^']*=[^']*'|"[^"]*=[^"]*"|\S+=\S+)`),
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

// A setting's value may have spaces in it, if one comes before it.
var (
	spacedSetting = Pattern(`(?i)((?:^|[\s,(\[{])` + secretLabel + assigned + `[ \t]+)(?:` + quoted + `|\S.*)`)
	tightSetting  = Pattern(`(?i)((?:^|[\s,])` + secretLabel + `(?::|[ \t]+=))[^\s:=>]\S*`)
)

// RedactOutput is Redact for what a program prints, where "secret: x" is a setting and not prose.
func RedactOutput(s string) string {
	s = spacedSetting().ReplaceAllString(Redact(s), "${1}"+Hidden)
	return tightSetting().ReplaceAllString(s, "${1}"+Hidden)
}

// Aside makes a program's or a server's words fit to follow a cause: " (words)", or nothing.
func Aside(words string) string {
	if words = Line(Redact(Text(words)), 200); words == "" {
		return ""
	}
	return " (" + words + ")"
}

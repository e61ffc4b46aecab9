package question

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// shellToken matches a comment, an operator, or a word with its quotes.
var shellToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)#[^\n]*|\$\(|&&|\|\||\d*[<>]&\S*|&>|[|&;()\n` + "`" + `]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$[^(\s]|[^\s|&;()'"$` + "`" + `])+`)
})

func adviseOnCommand(q Question) []string {
	var advice []string
	warn := func(when bool, text string) {
		if when && !slices.Contains(advice, text) {
			advice = append(advice, text)
		}
	}
	byExitCode := !q.Reads()
	tokens := slices.DeleteFunc(shellToken().FindAllString(q.Run, -1), func(token string) bool { return token[0] == '#' })
	for _, words := range simpleCommands(tokens) {
		program := path.Base(words[0])
		warn(program == "curl" && !curlReportsStatus(words[1:]),
			"curl without -f takes an error page for the real one; write curl -fsSL")
		warn(program == "sudo" && !slices.Contains(words, "-n"),
			"sudo cannot ask for a password here; write sudo -n and allow the command in sudoers")
	}
	if len(tokens) > 0 && byExitCode {
		warn(tokens[len(tokens)-1] == "&",
			"a command that ends in & exits 0 at once, which means resolved; remove the &")
		warn(len(tokens) > 2 && tokens[len(tokens)-2] == "||" && slices.Contains([]string{"true", ":"}, tokens[len(tokens)-1]),
			"a command that ends in || true always exits 0, which means resolved; remove it")
	}
	return advice
}

// simpleCommands returns the words of each command, from its program on. It looks
// inside "$(…)" too. It is only as exact as a warning needs to be.
func simpleCommands(tokens []string) [][]string {
	var commands [][]string
	var words []string
	for _, token := range append(slices.Clip(tokens), ";") {
		if _, inner, ok := strings.Cut(token, "$("); ok && inner != "" && !strings.HasPrefix(token, "'") {
			commands = append(commands, simpleCommands(shellToken().FindAllString(inner, -1))...)
		}
		switch token {
		case ";", "\n", "|", "||", "&", "&&", "(", ")", "$(", "`":
			if len(words) > 0 {
				commands, words = append(commands, words), nil
			}
		case "!", "{", "if", "then", "else", "while", "until", "do", "time", "exec", "env":
			if len(words) > 0 {
				words = append(words, token)
			}
		default:
			if len(words) > 0 || !strings.Contains(token, "=") {
				words = append(words, token)
			}
		}
	}
	return commands
}

// curlReportsStatus reports whether curl is told to fail on an error status, or to print it.
func curlReportsStatus(args []string) bool {
	const takeValues = "AbcCdDeEFHKmoPQrtTuUwxXyYz"
	return slices.ContainsFunc(args, func(arg string) bool {
		if strings.Contains(arg, "%{http_code}") || strings.Contains(arg, "%{response_code}") {
			return true
		}
		if strings.HasPrefix(arg, "--") {
			return arg == "--fail" || arg == "--fail-with-body"
		}
		if value := strings.IndexAny(arg, takeValues); value >= 0 {
			arg = arg[:value]
		}
		return strings.HasPrefix(arg, "-") && strings.Contains(arg, "f")
	})
}

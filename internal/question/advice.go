package question

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"apollobar/internal/plain"
	"apollobar/internal/secret"
	"apollobar/internal/source/command"
)

// shellToken matches a comment, an operator, or a word with its quotes.
var shellToken = plain.Pattern(`(?s)#[^\n]*|\$\(|&&|\|\||\d*[<>]&\S*|&>|[|&;()\n` + "`" + `]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$[^(\s]|[^\s|&;()'"$` + "`" + `])+`)

func adviseOnCommand(q Question) []string {
	var advice []string
	warn := func(when bool, text string) {
		if when && !slices.Contains(advice, text) {
			advice = append(advice, text)
		}
	}
	byExitCode := !q.Reads()
	tokens := slices.DeleteFunc(shellToken().FindAllString(q.Get("run"), -1), func(token string) bool { return token[0] == '#' })
	commands := simpleCommands(tokens)
	onPaths := adviseOnPaths(commands, q.Get("dir"))
	warn(onPaths != "", onPaths)
	warn(secret.In(q.Get("run")), "a reference to a secret is not filled in within a command; use url and headers, or have the command look the value up")
	for _, words := range commands {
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

// adviseOnPaths warns of a relative path that starts in the present folder, but not in the command's.
// Only its start can be looked for, since the rest is often what is awaited.
func adviseOnPaths(commands [][]string, dir string) string {
	here, _ := os.Getwd()
	there, err := command.Folder(dir)
	exists := func(folder, name string) bool {
		_, err := os.Lstat(path.Join(folder, name))
		return err == nil
	}
	for _, words := range commands {
		if err != nil || here == there || words[0] == "cd" {
			break
		}
		for i, word := range words {
			word = strings.Trim(strings.TrimLeft(word, "<>"), `'"`)
			if _, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(word, "--") {
				word = value
			}
			if word == "" || word == "." || path.IsAbs(word) || i == 0 && !strings.Contains(word, "/") { // a bare program comes from PATH
				continue
			}
			rest := strings.TrimLeft(word, "./")
			name, _, _ := strings.Cut(rest, "/")
			if start := word[:len(word)-len(rest)] + name; exists(here, start) && !exists(there, start) || exists(here, word) && !exists(there, word) {
				return fmt.Sprintf("the command will run in %s, and not here, where %s is; give the whole path, or set dir to %s", there, word, here)
			} else if dir == "" && namesFile(words, i) && !strings.ContainsAny(word[:1], "$~`-") && !exists(there, start) {
				return fmt.Sprintf("the command will look for %s in %s, and not here; give the whole path, or set dir to %s", word, there, here)
			}
		}
	}
	return ""
}

// namesFile reports whether words[i] is surely a path, whether or not there is such a file yet.
func namesFile(words []string, i int) bool {
	if strings.HasPrefix(words[i], "./") || strings.HasPrefix(words[i], "../") || i == 0 {
		return true
	}
	operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	isLast := i == len(words)-1 && !strings.ContainsAny(words[i], "<>") && strings.Trim(words[i], "0123456789+") != ""
	switch path.Base(words[0]) {
	case "test", "[", "[[":
		return slices.Contains([]string{"-e", "-f", "-d", "-s", "-r", "-x"}, words[i-1])
	case "cat", "ls", "stat", "head", "tail", "wc":
		return isLast
	case "grep":
		return isLast && len(operands) == 2 && !strings.HasPrefix(words[i-1], "-")
	}
	return false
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

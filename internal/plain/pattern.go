package plain

import (
	"regexp"
	"sync"
)

// Pattern compiles expression when it is first used, since doing so at once would slow the start of every command.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

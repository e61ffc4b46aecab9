package notifiers

import (
	"slices"
	"strconv"
	"strings"

	"apollobar/internal/problem"
)

// About introduces a type of channel to a person who is choosing one.
type About struct {
	Title, Summary string
	// Name is proposed for a new channel.
	Name string
	// Unusable says that this machine lacks what the channel needs.
	Unusable bool
}

// introduced is a channel that a person can add without editing config.yaml.
type introduced interface {
	about() About
}

// Describe introduces a channel. It reports false for one that only config.yaml can set up.
func Describe(n Notifier) (About, bool) {
	if i, ok := n.(introduced); ok {
		return i.about(), true
	}
	return About{}, false
}

// checkToken is for a setting that is one word of ASCII. what says where it comes from.
func checkToken(key, token, what string) error {
	switch token = strings.TrimSpace(token); {
	case token == "":
		return problem.Of(key, "%s is missing; give %s", key, what)
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return problem.Of(key, "%s has a space or another character that no token has; give the token alone: %s", key, what)
	}
	return nil
}

// parsePriority reads one of names, or its number counting from lowest. No priority is 0.
func parsePriority(text string, lowest int, names ...string) (int, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if i := slices.Index(names, text); i >= 0 {
		return lowest + i, nil
	}
	highest := lowest + len(names) - 1
	if number, err := strconv.Atoi(text); text == "" || err == nil && lowest <= number && number <= highest {
		return number, nil
	}
	return 0, problem.Of("priority", "priority is not one that this channel has; use %s, or %d to %d", strings.Join(names, ", "), lowest, highest)
}

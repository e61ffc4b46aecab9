package notifiers

import (
	"cmp"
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
	// lookFor is set if a test message may not be where a person looks first.
	lookFor string
}

// Describe introduces a channel. It reports false for one that only config.yaml can set up.
func Describe(n Notifier) (about About, offered bool) {
	if described, ok := n.(interface{ about() About }); ok {
		about = described.about()
	}
	return about, about.Title != ""
}

// WhatToExpect tells a person, in full sentences, what to look for after a test message.
func WhatToExpect(n Notifier) string {
	about, _ := Describe(n)
	return cmp.Or(about.lookFor, "Check that the test message arrived where this channel sends it.")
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

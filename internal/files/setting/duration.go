// Package setting describes, reads and writes the keys of watches.yaml and config.yaml, for the files, flags and forms alike.
package setting

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"apollobar/internal/problem"
)

// DefaultTimeout is how long a check or a send may take, unless its timeout says otherwise.
const DefaultTimeout = 60 * time.Second

const (
	day             = 24 * time.Hour
	longestDuration = 100 * 365 * day
)

// ParseTimeout reads the value of a timeout key, in which a bare number is seconds.
func ParseTimeout(text string) (time.Duration, *problem.Problem) {
	if text == "" {
		return DefaultTimeout, nil
	}
	if strings.Trim(text, "0123456789.") == "" {
		text += "s"
	}
	if timeout, ok := ParseDuration(text); ok && timeout > 0 {
		return timeout, nil
	}
	return DefaultTimeout, problem.Of("timeout", "timeout is not a length of time above zero; write one such as 30s or 2 minutes")
}

// ParseDuration reads a length of time as people write it: 90s, 1h30m, 2 hours, daily.
func ParseDuration(text string) (time.Duration, bool) {
	var total, count float64
	counted, found := false, false
	for rest := strings.ToLower(text); ; {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
		if rest == "" {
			return time.Duration(total + 0.5), found && !counted && total <= float64(longestDuration)
		}
		word := rest[:len(rest)-len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz"))]
		if word == "" {
			word = rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789.,"))]
		}
		rest = rest[len(word):]
		number, isNumber := parseCount(word)
		switch unit := unitOf(word); {
		case counted && strings.HasSuffix(word, "ly"): // "2 daily" may mean twice a day
			return 0, false
		case unit > 0 && (counted || !found && len(word) > 2):
			if !counted {
				count = 1
			}
			total, counted, found = total+count*float64(unit), false, true
		case isNumber && !counted:
			count, counted = number, true
		case (word == "a" || word == "an") && !counted:
			count, counted = 1, true
		case (word == "a" || word == "an") && count == 0.5: // "half an hour"
		case word == "and" && found && !counted, (word == "every" || word == "once") && !found && !counted:
		default:
			return 0, false
		}
	}
}

func parseCount(word string) (float64, bool) {
	if word == "half" {
		return 0.5, true
	}
	if i := slices.Index([]string{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"}, word); i >= 0 {
		return float64(i + 1), true
	}
	// A comma before three digits may as well mark thousands.
	if whole, fraction, _ := strings.Cut(word, ","); len(fraction) == 1 || len(fraction) == 2 {
		word = whole + "." + fraction
	}
	number, err := strconv.ParseFloat(word, 64)
	return number, err == nil && !unicode.IsLetter(rune(word[0]))
}

func unitOf(word string) time.Duration {
	switch word {
	case "ms", "millisecond", "milliseconds":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours", "hourly":
		return time.Hour
	case "d", "day", "days", "daily":
		return day
	case "w", "wk", "wks", "week", "weeks", "weekly":
		return 7 * day
	}
	return 0
}

package model

import (
	"slices"
	"strings"
)

// outline follows a text's headings as it is read from start to end.
type outline struct {
	levels map[string]int
	// under are the headings in force, the nearest last.
	under []Heading
}

func outlineOf(headings []Heading) outline {
	o := outline{levels: map[string]int{}}
	for _, h := range headings {
		o.levels[h.Text] = h.Level
	}
	return o
}

// reach takes up the heading, if any, that starts at this offset.
func (o *outline) reach(text string, at int) {
	if at > 0 && text[at-1] != '\n' {
		return
	}
	line, _, _ := strings.Cut(text[at:], "\n")
	if level, isHeading := o.levels[line]; isHeading {
		o.under = append(slices.DeleteFunc(slices.Clone(o.under), func(h Heading) bool { return h.Level >= level }), Heading{line, level})
	}
}

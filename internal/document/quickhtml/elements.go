package quickhtml

import "golang.org/x/net/html/atom"

// tableLevel is how deep in a table an element belongs, or 0.
func tableLevel(a atom.Atom) int {
	switch a {
	case atom.Table:
		return 1
	case atom.Caption, atom.Colgroup, atom.Thead, atom.Tbody, atom.Tfoot:
		return 2
	case atom.Tr, atom.Col:
		return 3
	case atom.Td, atom.Th:
		return 4
	}
	return 0
}

func holdsOnlyTableParts(a atom.Atom) bool {
	level := tableLevel(a)
	return level > 0 && level < 4 && a != atom.Caption
}

// IsBlock reports whether a is one of the plain containers, which end an open paragraph.
func IsBlock(a atom.Atom) bool {
	switch a {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Center, atom.Details, atom.Dialog, atom.Dir,
		atom.Div, atom.Dl, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer, atom.Header, atom.Hgroup, atom.Main,
		atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Search, atom.Section, atom.Summary, atom.Ul:
		return true
	}
	return isHeading(a)
}

func isHeading(a atom.Atom) bool {
	return a == atom.H1 || a == atom.H2 || a == atom.H3 || a == atom.H4 || a == atom.H5 || a == atom.H6
}

// isContainer reports whether a's end tag also ends the blocks inside it.
func isContainer(a atom.Atom) bool {
	return IsBlock(a) || a == atom.Li || a == atom.Dd || a == atom.Dt || a == atom.Button
}

// isFormatting reports whether a is opened again in whatever follows, if another tag ends it.
func isFormatting(a atom.Atom) bool {
	switch a {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

// startsScope reports whether a keeps the tags inside it from ending what is outside.
func startsScope(a atom.Atom) bool {
	switch a {
	case atom.Table, atom.Caption, atom.Td, atom.Th, atom.Select, atom.Template, atom.Object, atom.Applet, atom.Marquee:
		return true
	}
	return false
}

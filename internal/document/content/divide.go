package content

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Divide sorts an earlier text of a page, of which no markup is left, by the page's lines as they are now.
func Divide(text string, now []Line) []Line {
	old, texts := strings.Split(text, "\n"), make([]string, len(now))
	for i, l := range now {
		texts[i] = l.Text
	}
	var lines []Line
	from := 0
	for _, edit := range lcs.DiffLines(old, texts) {
		lines = append(lines, now[from:edit.ReplStart]...)
		from = edit.ReplEnd
		gone, added := old[edit.Start:edit.End], now[edit.ReplStart:edit.ReplEnd]
		if squeezed(gone) == squeezed(texts[edit.ReplStart:edit.ReplEnd]) {
			lines = append(lines, added...)
			continue
		}
		for _, l := range added {
			if l.Text == "" { // a picture that links to a file had no line
				lines = append(lines, l)
			}
		}
		replaced := slices.ContainsFunc(added, func(l Line) bool { return l.Framed })
		isFramed := func(i int) bool {
			return (i < 0 || i == len(now)) && replaced || 0 <= i && i < len(now) && now[i].Framed
		}
		lines = append(lines, sortGone(gone, added, isFramed(edit.ReplStart-1), isFramed(edit.ReplEnd))...)
	}
	return append(lines, now[from:]...)
}

func squeezed(lines []string) string {
	return strings.Join(strings.Fields(strings.Join(lines, "")), "")
}

// sortGone takes a line that is gone for content, unless it is like a new one in the frame, or had the frame on both sides.
// A sentence there may have been an announcement, so it must also have been replaced.
func sortGone(gone []string, added []Line, framedBefore, framedAfter bool) []Line {
	const sentence, most = 40, 50
	known := map[string]Line{}
	for _, l := range added {
		known[l.Text] = l
	}
	fresh := slices.DeleteFunc(slices.Clone(added[:min(len(added), most)]), func(l Line) bool { return !l.Framed || slices.Contains(gone, l.Text) })
	lines, after := make([]Line, len(gone)), make([]bool, len(gone))
	for i, text := range slices.Backward(gone) {
		after[i] = framedAfter
		if _, ok := known[text]; !ok && slices.ContainsFunc(fresh, func(other Line) bool { return isLike(text, other.Text) }) {
			known[text] = Line{Text: text, Framed: true}
		}
		if l, ok := known[text]; ok {
			framedAfter = l.Framed
		}
	}
	for i, text := range gone {
		l, ok := known[text]
		if ok {
			framedBefore = l.Framed
		} else {
			l = Line{Text: text, Framed: framedBefore && after[i] && (len(text) < sentence || len(fresh) > 0)}
		}
		lines[i] = l
	}
	return lines
}

// isLike reports whether half of a is at the start and end of b.
func isLike(a, b string) bool {
	start, end, most := 0, 0, min(len(a), len(b))
	for start < most && a[start] == b[start] {
		start++
	}
	for start+end < most && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return 2*(start+end) >= len(a)
}

package content

import (
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff/lcs"

	"apollobar/internal/document/prose"
)

// Reading is a page's text at one moment.
type Reading struct {
	Content, Frame string
	// At is zero if it is not known.
	At time.Time
}

// Read sorts a page's lines.
func Read(lines []Line, at time.Time) Reading {
	var content, frame []string
	for _, l := range lines {
		if l.Framed {
			frame = append(frame, l.String())
		} else {
			content = append(content, l.String())
		}
	}
	return Reading{strings.Join(content, "\n"), strings.Join(frame, "\n"), at}
}

// Difference is what differs between two readings of a page.
type Difference struct {
	News, PassedOver []prose.Change
	// ByClock says that the present time was passed over, so the same page may be news later.
	ByClock bool
}

// Compare tells the changes in a page's content from those in its frame and in its times.
func Compare(before, after Reading) Difference {
	var d Difference
	if before.Content != after.Content {
		old, now := strings.Split(before.Content, "\n"), strings.Split(after.Content, "\n")
		// A line that has only crossed the edge of the frame shows new markup, and nothing new.
		oldFrame, newFrame := strings.Split(before.Frame, "\n"), strings.Split(after.Frame, "\n")
		left, came := common(without(old, now), without(newFrame, oldFrame)), common(without(now, old), without(oldFrame, newFrame))
		old, now = without(old, left), without(now, came)
		before.Frame, after.Frame = strings.Join(without(oldFrame, came), "\n"), strings.Join(without(newFrame, left), "\n")

		d.passOverTimes(old, now, before.At, after.At)
		d.News = prose.Diff(strings.Join(old, "\n"), strings.Join(now, "\n"))
	}
	if before.Frame != after.Frame {
		d.PassedOver = append(prose.Diff(before.Frame, after.Frame), d.PassedOver...)
	}
	return d
}

// passOverTimes brings each old line up to date that has only aged.
func (d *Difference) passOverTimes(old, now []string, then, at time.Time) {
	// Looking for times is slow, so it is kept to the lines that changed and to those that are little more than a time.
	const short, most = 30, 256 << 10
	timed, size := map[string]timedLine{}, 0
	for _, line := range slices.Concat(without(old, now), without(now, old)) {
		if size += len(line); size > most {
			return
		}
		timed[line] = readTimes(line)
	}
	if !hasTimes(timed) {
		return
	}
	shapes := func(lines []string) []string {
		shapes := slices.Clone(lines)
		for i, line := range lines {
			t, known := timed[line]
			if !known && size <= most && (len(line) <= short || strings.Contains(line, " ago")) {
				t, known, size = readTimes(line), true, size+len(line)
				timed[line] = t
			}
			if known {
				shapes[i] = t.shape
			}
		}
		return shapes
	}
	for i, j := range alike(shapes(old), shapes(now)) {
		if old[i] == now[j] {
			continue
		}
		if ages, byClock := timed[old[i]].agesInto(timed[now[j]], then, at); ages {
			d.PassedOver = append(d.PassedOver, prose.Change{Removed: []string{old[i]}, Added: []string{now[j]}})
			d.ByClock, old[i] = d.ByClock || byClock, now[j]
		}
	}
}

func hasTimes(lines map[string]timedLine) bool {
	for line, t := range lines {
		if t.shape != line {
			return true
		}
	}
	return false
}

// alike yields the places of the lines that two texts have in common, in order.
func alike(old, now []string) func(yield func(i, j int) bool) {
	return func(yield func(i, j int) bool) {
		i, j := 0, 0
		for _, edit := range append(lcs.DiffLines(old, now), lcs.Diff{Start: len(old), End: len(old)}) {
			for ; i < edit.Start; i, j = i+1, j+1 {
				if !yield(i, j) {
					return
				}
			}
			i, j = edit.End, edit.ReplEnd
		}
	}
}

// without returns lines, less one for each of others.
func without(lines, others []string) []string {
	count := make(map[string]int, len(others))
	for _, line := range others {
		count[line]++
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		count[line]--
		return count[line] >= 0
	})
}

func common(a, b []string) []string { return without(a, without(a, b)) }

package content

import (
	"slices"
	"strconv"
	"strings"
	"time"

	calendar "apollobar/internal/document/date"
	"apollobar/internal/plain"
)

const (
	agoForm = `(?:(?:about|over|almost|less than|more than) )?(?:(?:\d+ ?|\b(?:an?|one|two|three|a few|several) )\pL{1,8}\.?,? )+ago\b|\bmoments ago\b|\bjust now\b` +
		`|\d+ \pL{1,10}\.? (?:geleden|sedan|siden|sitten|temu|önce|назад|fa\b)|\d+ ?(?:秒|分钟?|時間|小时|日|天|週間|周|[かヶ个]月|年)前|\d+\pL{1,2} 전` +
		`|\b(?:vor|il y a|hace|há) (?:etwa |environ )?(?:\d+|eine[rm]|wenigen|un[ae]?|uma?|quelques) ?(?:se[ckgm]|min|std|stund|tag|woch|monat|jahr|heure|hora|jour|d[ií]a|mois|m[eê]s|a[nñ]o?s?\b|[hj]\b)\pL*`
	// vagueForm may as well be when something is open or on sale.
	vagueForm = `\b(?:today|yesterday|(?:this|last) (?:week|month|year)|heute|gestern|aujourd['’]hui|hier|hoy|ayer)\b`
	clockForm = `\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?`
	yearsForm = `\d{4}(?: ?[-–] ?\d{2,4})?`
)

var (
	dateForm = `(?:(?:\pL+(?:day|tag|dag|di)|mon|tue|wed|thu|fri|sat|sun)\.?,? )?(?:\d{4}[-/]\d\d[-/]\d\d|\d{1,2}[./]\d{1,2}[./]\d{2,4}` +
		`|\d{1,2}(?:st|nd|rd|th|\.)? (?:(?:de )?\pL{3,10}\.?,? (?:de )?\d{4}|` + monthForm + `)|` + monthForm + ` \d{1,2}(?:st|nd|rd|th)?\b(?:,? \d{4})?)`
	monthForm = `\b(?i:` + calendar.EnglishMonth() + `)\.?`
	// The groups of a moment are its kinds, in the order of the constants below.
	moment    = plain.Pattern(`(?i)(` + agoForm + `)|(` + vagueForm + `)|(` + clockForm + `)|(` + dateForm + `)`)
	copyright = plain.Pattern(`(?i)(© ?(?:\S+ ){0,3}?|\bcopyright (?:\(c\) )?)` + yearsForm + `|` + yearsForm + `( ©)`)
	stamped   = plain.Pattern(`(?i)updat|post|publish|edit|modif|written|added|checked|aktualis|mis à jour|actualiz`)
	monthName = plain.Pattern(monthForm)
	digits    = plain.Pattern(`\d+`)
)

const (
	ago = iota
	vague
	clock
	date
)

// timedLine is a line with its moments taken out, and its copyright years dropped.
type timedLine struct {
	shape   string
	moments []mention
}

type mention struct {
	kind int
	text string
}

func readTimes(line string) timedLine {
	line = copyright().ReplaceAllString(line, "$1$2")
	var t timedLine
	var shape strings.Builder
	from := 0
	for _, at := range moment().FindAllStringSubmatchIndex(line, -1) {
		kind := slices.IndexFunc(at[2:], func(i int) bool { return i >= 0 }) / 2
		t.moments = append(t.moments, mention{kind, strings.ToLower(line[at[0]:at[1]])})
		shape.WriteString(line[from:at[0]] + "\x00")
		from = at[1]
	}
	t.shape = shape.String() + line[from:]
	return t
}

// agesInto reports whether only the passing of time, from then to now, makes t into a line of the
// same shape. byClock says that this holds only for the present, since the line gives the time.
func (t timedLine) agesInto(later timedLine, then, now time.Time) (ages, byClock bool) {
	var stamps [][2]mention
	for i, a := range t.moments {
		switch b := later.moments[i]; {
		case a == b, a.kind == ago && b.kind != clock, a.kind == vague && b.kind == ago:
		case a.kind == vague && b.kind != clock && (t.shape == "\x00" && b.kind == vague || stamped().MatchString(t.shape)):
		case a.kind == b.kind && a.kind != vague:
			stamps = append(stamps, [2]mention{a, b})
		default:
			return false, false
		}
	}
	if stamps == nil {
		return true, false
	}
	if then.IsZero() {
		return false, false
	}
	// A page gives the present time if it did so at both checks, in any one time zone.
	for offset := -12 * time.Hour; offset <= 14*time.Hour; offset += 30 * time.Minute {
		then, now := then.UTC().Add(offset), now.UTC().Add(offset)
		if !slices.ContainsFunc(stamps, func(pair [2]mention) bool { return !keepsTime(pair[0], pair[1], then, now) }) {
			return true, true
		}
	}
	return false, false
}

func keepsTime(a, b mention, then, now time.Time) bool {
	if a.kind == date {
		return then.YearDay() != now.YearDay() && a.isDayOf(then) && b.isDayOf(now)
	}
	const early, late, drift = -90 * time.Second, 5 * time.Minute, 3 * time.Minute
	first, second := a.lagAt(then), b.lagAt(now)
	return min(first, second) >= early && max(first, second) <= late && (second-first).Abs() <= drift
}

// lagAt is how far a clock is behind t, on a dial of twelve hours.
func (m mention) lagAt(t time.Time) time.Duration {
	const dial = 12 * time.Hour
	n := append(m.numbers(), 0)
	lag := time.Duration((t.Hour()-n[0])*3600+(t.Minute()-n[1])*60+t.Second()-n[2]) * time.Second
	return lag - lag.Round(dial)
}

// isDayOf takes the numbers in any order, and checks a month's name only in English.
func (m mention) isDayOf(t time.Time) bool {
	if name := monthName().FindString(m.text); name != "" && !strings.EqualFold(name[:3], t.Month().String()[:3]) {
		return false
	}
	n := m.numbers()
	isOf := func(number int) bool {
		return slices.Contains([]int{t.Day(), int(t.Month()), t.Year(), t.Year() % 100}, number)
	}
	return slices.Contains(n, t.Day()) && !slices.ContainsFunc(n, func(number int) bool { return !isOf(number) })
}

func (m mention) numbers() (numbers []int) {
	for _, text := range digits().FindAllString(m.text, -1) {
		n, _ := strconv.Atoi(text)
		numbers = append(numbers, n)
	}
	return numbers
}

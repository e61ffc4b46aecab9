package question

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"apollobar/internal/document"
	"apollobar/internal/document/date"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/yamlfile"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
)

const dayLayout = "2 January 2006"

var earlierThanCondition = &Condition{
	Kind: Kind{advise: adviseOnDate, Key: setting.Key{
		Name: "earlier_than", Help: "resolve when the text has a date from today on that is before this `date`", Syntax: yamlfile.Prose,
		Aliases: []string{"before", "earlier"}, Example: "2099-03-01", Label: "Date", Hint: "Such as “1 March”. Dates that have passed do not count.",
	}},
	Offer: "The page has a date before…", Title: "A date before VALUE on SITE",
	parse: func(c *clause, _ Question) *problem.Problem {
		day, ok := typedDay(c.text)
		if !ok || !fourDigits().MatchString(c.text) {
			return problem.Of("earlier_than", "%s is not one date with its year; write it like 2027-03-01 or 1 March 2027", plain.Cite(c.text))
		}
		c.text = day.Format(time.DateOnly)
		return nil
	},
	describe: func(c clause, of subject) string { return of.text + " has a date before " + c.day().Format(dayLayout) },
	judge:    judgeDates,
	ifEmpty:  nothingYet,
	stands:   func(p *input, r Result, doubt error) bool { return !r.Met && wordsStand(p, r, doubt) },
	ofItem: func(p *input, c clause) itemTest {
		reader := p.dateReader()
		return func(it document.Item) (string, bool, error) {
			dates := reader.Find(it.Dated())
			if dates == nil {
				return "", false, problem.New(causeNoDate, "it has no date")
			}
			found, err := earliest(dates, reader.Today, c.day())
			if found == nil {
				return "", false, err
			}
			return dayInWords(*found), true, nil
		}
	},
}

const causeNoDate = "no date"

var fourDigits = plain.Pattern(`\d{4}`)

func (c clause) day() time.Time {
	day, _ := time.Parse(time.DateOnly, c.text) // as parse left it
	return day
}

func typedDay(text string) (time.Time, bool) {
	dates := date.Reader{Today: date.Day(time.Now())}.Find(strings.ToUpper(text))
	if len(dates) != 1 || len(dates[0].Days) != 1 {
		return time.Time{}, false
	}
	return dates[0].Days[0], true
}

// WithYear gives a date such as "1 March" the year that it means today. In a file it would move on for ever.
func WithYear(typed string) string {
	if day, ok := typedDay(typed); ok && !fourDigits().MatchString(typed) {
		return day.Format(time.DateOnly)
	}
	return typed
}

func adviseOnDate(q Question) []string {
	if q.textOf("earlier_than") <= time.Now().Format(time.DateOnly) {
		return []string{"no date from today on is before " + q.textOf("earlier_than") + ", so this can never be true; give a later one"}
	}
	return nil
}

// dateReader settles 03/04 by all of the document, and not only by its part.
func (p *input) dateReader() date.Reader {
	return date.Reader{Today: date.Day(time.Now()), Order: date.OrderOf(p.AllText(), p.Language())}
}

func judgeDates(_ context.Context, p *input) (Result, error) {
	text, err := p.Text()
	if err != nil {
		return Result{}, err
	}
	reader, limit := p.dateReader(), p.clause.day()
	found, err := earliest(reader.Find(document.WithExactDates(text, p.Nodes...)), reader.Today, limit)
	if found == nil {
		r := Result{Seen: p.Summary(text), Why: "no date from today on is before " + limit.Format(dayLayout)}
		r.Likeness.Container = p.containerOf()
		return r, err
	}
	why := fmt.Sprintf("%s is before %s", dayInWords(*found), limit.Format(dayLayout))
	r := Result{Met: true, Seen: dayInWords(*found), Why: why, Evidence: why}
	if at := strings.Index(text, found.Text); at >= 0 {
		r = foundAt(text, at, at+len(found.Text), true, why)
		r.Evidence = why + "\n" + r.Evidence
	}
	return r, nil
}

// earliest is the first of the dates that is surely in time. Failing that, one that may be is an error.
func earliest(dates []date.Date, today, limit time.Time) (found *date.Date, err error) {
	inTime := func(day time.Time) bool { return !day.Before(today) && day.Before(limit) }
	for i, d := range dates {
		switch first, last := inTime(d.Days[0]), inTime(d.Days[len(d.Days)-1]); {
		case first != last:
			err = problem.Errorf("ambiguous date", "%s may be %s or %s, and nothing says which; send the site an Accept-Language in {headers}, or watch a page that names its months",
				quote(d.Text), d.Days[0].Format(dayLayout), d.Days[1].Format(dayLayout))
		case first && (found == nil || slices.MaxFunc(d.Days, time.Time.Compare).Before(slices.MaxFunc(found.Days, time.Time.Compare))):
			found = &dates[i]
		}
	}
	if found != nil {
		return found, nil
	}
	return nil, err
}

func dayInWords(d date.Date) string {
	if len(d.Days) > 1 {
		return d.Text
	}
	return d.Days[0].Format("Mon " + dayLayout)
}

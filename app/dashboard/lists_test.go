package dashboard

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// listPage has a menu, and a list with a link in each item.
func listPage(heading string, items ...string) string {
	var list strings.Builder
	for _, item := range items {
		name, rest, _ := strings.Cut(item, ", ")
		fmt.Fprintf(&list, `<li class=entry><a href="/%s">%s</a> <span>%s</span></li>`, strings.ToLower(strings.ReplaceAll(name, " ", "-")), name, rest)
	}
	return fmt.Sprintf(`<html><title>%s</title><nav><ul><li><a href=/>Home</a><li><a href=/a>About</a><li><a href=/c>Contact</a></ul></nav>`+
		`<main><h1>%[1]s</h1><ul id=entries>%s</ul></main>`, heading, &list)
}

func TestTheFirstItemOfAnEmptyListIsNews(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", map[string]string{"/page": listPage("Vacancies")})
	tb := r.open("/add")
	tb.paste(r.web.URL + "/page")
	tb.sees("#proposal", "empty now")
	tb.takeOffer("Any new item")
	tb.sees("#trial .waiting", "")
	r.save(tb, "new_item: true")
	r.tells("vacancies", "/page", listPage("Vacancies"))
	r.tells("vacancies", "/page", listPage("Vacancies", "Head cook, full time"), "Head cook", "WEB/head-cook")
}

func TestOnlyAFlatUnderAPriceIsNews(t *testing.T) {
	t.Parallel()
	flats := []string{"Mill Lane, 2 rooms and 54 m² for €1,450", "High Street, 3 rooms and 70 m² for €1,600", "The Quay, 4 rooms and 90 m² for €2,100"}
	r := newRig(t, "", map[string]string{"/page": listPage("Flats", flats...)})
	tb := r.open("/add")
	tb.paste(r.web.URL + "/page")
	tb.sees("#proposal .items", "High Street")
	tb.takeOffer("cost less than")
	tb.press("1200")
	tb.sees("label[for=condition-2]", "Only those that")
	r.save(tb, "new_item: true|below: 1200")
	wantText(t, r.watches(), "select:")

	flats = append(flats, "Park Road, 1 room and 30 m² for €1,300")
	r.tells("flats", "/page", listPage("Flats", flats...))
	r.tells("flats", "/page", listPage("Flats", append(flats, "Elm Walk, 2 rooms and 48 m² for €950")...), "Elm Walk", "€950", "WEB/elm-walk")
}

func TestOnlyAnAppointmentBeforeADateIsNews(t *testing.T) {
	t.Parallel()
	in := func(days int) string { return time.Now().AddDate(0, 0, days).Format("2 January 2006") }
	slots := []string{"Room A, " + in(60), "Room B, " + in(61), "Room C, " + in(65)}
	r := newRig(t, "", map[string]string{"/page": listPage("Appointments", slots...)})
	tb := r.open("/add")
	tb.paste(r.web.URL + "/page")
	tb.takeOffer("Any new item")
	tb.sees("#trial", "3 items")
	tb.takeOffer("have a date before")
	tb.press(in(30))
	tb.click("#save")
	tb.sees("#definition", "earlier_than")

	slots = append(slots, "Room D, "+in(45))
	r.tells("appointments", "/page", listPage("Appointments", slots...))
	r.tells("appointments", "/page", listPage("Appointments", append(slots, "Room E, "+in(10))...), "Room E", in(10))
}

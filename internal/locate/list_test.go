package locate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"

	"apollobar/internal/document"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

// site puts content among lists that are not the page's own.
func site(content string) string {
	links := strings.Repeat(`<li><a href=/about>About the firm</a><li><a href=/help>Help</a><li><a href=/shops>Shops</a>`, 4)
	return `<html><header><nav><ul>` + links + `</ul></nav></header><main><ol class=breadcrumb><li><a href=/>Home</a><li><a href=/us>Us</a></ol>` +
		content + `</main><footer><ul>` + links + `</ul></footer>`
}

func card(class, name string) string {
	return fmt.Sprintf(`<div class="%s"><a href="/p/%s"><img src=a.jpg><h3>%[2]s</h3></a><p>£9</p></div>`, class, name)
}

func findList(t testing.TB, page string) (List, error) {
	return document.Read(t.Context(), document.Raw{Body: []byte(page), URL: "https://shop.example/list"}, FindList)
}

func textsAt(t *testing.T, page, selector string) (texts []string) {
	t.Helper()
	tree, err := markup.Parse(t.Context(), page)
	if err != nil {
		t.Fatal(err)
	}
	nodes, _ := markup.Select(t.Context(), tree.Root, cascadia.MustCompile(selector))
	for _, n := range nodes {
		if text := prose.SingleSpaced(prose.Seamless(markup.Text(n))); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Each page has «before|after» where it changes.
func TestAListIsFoundAndItsSelectorLasts(t *testing.T) {
	const benefits = `<h2>Why us</h2><ul><li>A pension<li>Free lunches on Fridays<li>A bicycle to ride<li>Long holidays</ul>`
	filters := `<div class=filters><ul>` + strings.Repeat(`<li><label><input type=checkbox>Red <i>(3)</i></label>`, 30) + `</ul></div>`
	related := `<div class=related-products>` + card("tile", "X") + card("tile", "Y") + card("tile", "Z") + `</div>`
	a, b, c := card("tile first", "A"), card("tile sold-out", "B"), card("tile new post-7", "C")
	for name, c := range map[string]struct{ page, before, after string }{
		"cards":           {`<h1>Lamps</h1>` + filters + `<div class=products>«|` + c + `»` + a + b + `<div class=more>More</div></div>` + related, "A £9|B £9", "C £9|A £9|B £9"},
		"in rows":         {`<h1>Lamps</h1><div id=all><div class=row>` + a + b + `</div><div class=row>` + card("tile", "D") + `</div>«|<div class=row>` + c + `</div>»</div>`, "A £9|B £9|D £9", "A £9|B £9|D £9|C £9"},
		"cells of a grid": {`<h1>Lamps</h1><div class=row><div class=col-«6|4»>` + a + `</div><div class=col-«6|4»>` + b + `</div>«|<div class=col-4>` + c + `</div>»</div>`, "A £9|B £9", "A £9|B £9|C £9"},
		"hashed names":    {`<h1>Lamps</h1><div class=Results_all__«x1Yz9|Qr7Tk»>` + card("Product_tile__«a1B|c2D»", "A") + card("Product_tile__«a1B|c2D»", "B") + `</div>`, "A £9|B £9", "A £9|B £9"},
		"a table":         {`<h1>Slots</h1><table><tr><th>Day<th>Time<tr class=odd><td>4 May<td>9:00<tr class=even><td>5 May<td>9:30«|<tr><td>6 May<td>8:00»</table>`, "4 May 9:00|5 May 9:30", "4 May 9:00|5 May 9:30|6 May 8:00"},
		"plain dates":     {`<h1>Slots</h1>«|<p>Book early»<ul><li>4 May<li>9 May«|<li>2 June»</ul>` + benefits, "4 May|9 May", "4 May|9 May|2 June"},
		"one item":        {`<h1>Us</h1>` + benefits + `<h2>Vacancies</h2><ul><li class=featured><a href=/cook>Cook</a>«|<li><a href=/clerk>Clerk</a>»</ul>`, "Cook", "Cook|Clerk"},
		"one card":        {`<h1>Flats</h1><div class=results>` + a + `«|` + c + `»</div>`, "A £9", "A £9|C £9"},
		"a title with no": {`<h1>Films</h1><ul id=films><li><a href=/1>No Time to Die</a>«|<li>Up»</ul>`, "No Time to Die", "No Time to Die|Up"},

		"empty":            {`<h1>Us</h1>` + benefits + `<h2>Vacancies</h2><ul id=jobs class="«empty|»">«|<li>Cook»</ul>`, "", "Cook"},
		"with no name":     {`<h1>Us</h1><h2>Vacancies</h2><ul>«|<li>Cook»</ul>` + benefits, "", "Cook"},
		"a note":           {`<h1>Jobs</h1><ul id=jobs><li>«Sorry, there are no vacancies at present.|Cook<li>Clerk»</ul>` + benefits, "", "Cook|Clerk"},
		"a note that says": {`<h1>Stellen</h1><ul id=jobs><li>Derzeit keine offenen Stellen«|<li>Koch»</ul>`, "", "Koch"},
		"a note beside it": {`<h1>Jobs</h1><ul class=roles>«|<li>Cook»</ul>«<p>We don't have any openings.</p>|»<h2>News</h2><ul><li><a href=/a>We moved</a><li><a href=/b>We won</a></ul>`, "", "Cook"},
		"an empty table":   {`<h1>Slots</h1><table><thead><tr><th>Day</thead>«|<tr><td>4 May»</table>`, "", "4 May"},
		"a note in a row":  {`<h1>Slots</h1><table id=slots><tr><th>Day<th>Time<tr>«<td colspan=2>No appointments available|<td>4 May<td>9:00»</table>`, "", "4 May 9:00"},
		"a note in a box":  {`<h1>Jobs</h1><div class=job-list>«<p>No open positions.</p>|<ul><li>Cook<li>Clerk</ul>»</div>`, "", "Cook|Clerk"},
		"with its heading": {`<section id=vacancies><h2>Jobs</h2>«<p>No jobs now, but <a href=/mail>write</a>.</p>|<article>Cook</article>»</section>`, "", "Cook"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := versions(site(c.page))
			list, err := findList(t, before)
			if err != nil {
				t.Fatal(err)
			}
			was, is := textsAt(t, before, list.Selector), textsAt(t, after, list.Selector)
			if strings.Join(was, "|") != c.before || strings.Join(is, "|") != c.after || list.Count != len(was) || !slices.Equal(list.First, was) {
				t.Errorf("%+v reads %q and then %q", list, was, is)
			}
		})
	}
}

func TestAPageWithNoListOfItsOwn(t *testing.T) {
	for _, page := range []string{
		site(`<h1>Us</h1><p>We make lamps.<p>We began in a shed.<p>We are still there.`),
		site(`<h1>Us</h1>` + strings.Repeat(`<p>`+strings.Repeat(`We have made lamps since <b>1920</b>. `, 8), 12)),
		site(`<ul id=messages></ul><p>Hello`),
		`{"jobs":[1,2]}`,
	} {
		if list, err := findList(t, page); !errors.Is(err, errNoList) {
			t.Errorf("got %+v, %v", list, err)
		}
	}
}

func BenchmarkFindList(b *testing.B) {
	for _, count := range []int{2_000, 20_000} {
		var cards strings.Builder
		for i := range count {
			cards.WriteString(card("tile", fmt.Sprint("Lamp", i)))
		}
		page := site(`<h1>Lamps</h1><div class=products>` + cards.String() + `</div>`)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if list, err := findList(b, page); list.Count != count {
					b.Fatal(list.Count, err)
				}
			}
		})
	}
}

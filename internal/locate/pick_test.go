package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"

	"apollobar/internal/document"
	"apollobar/internal/document/jq"
	"apollobar/internal/document/markup"
	"apollobar/internal/document/prose"
)

func served(body string) document.Raw {
	return document.Raw{Body: []byte(body), URL: "https://shop.example/"}
}

func outline(t *testing.T, raw document.Raw) *Outline {
	t.Helper()
	o, err := document.Read(t.Context(), raw, Of)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func textOf(p *Box) string {
	texts := []string{p.Text}
	for _, child := range p.Children {
		texts = append(texts, textOf(child))
	}
	return prose.SingleSpaced(strings.Join(texts, " "))
}

func pick(t *testing.T, body string, number int, items bool) (Narrowing, error) {
	return document.Read(t.Context(), served(body), func(ctx context.Context, d *document.Document) (Narrowing, error) {
		return Pick(ctx, d, number, items)
	})
}

// point picks the narrowest box that shows these words and no others.
func point(t *testing.T, body, words string, items bool) (Narrowing, error) {
	t.Helper()
	for _, p := range outline(t, served(body)).boxes {
		if textOf(p) == words {
			return pick(t, body, p.Number, items)
		}
	}
	t.Fatalf("no box shows %q", words)
	return Narrowing{}, nil
}

// read returns what a check would see through part.
func read(t *testing.T, body string, part Narrowing) string {
	t.Helper()
	text, err := document.Read(t.Context(), served(body), func(ctx context.Context, d *document.Document) (text string, err error) {
		p := &document.Part{Document: d, Key: part.Key}
		switch _, _ = d.Tree(ctx); part.Key {
		case "select":
			p.Nodes, err = markup.Select(ctx, d.Root, cascadia.MustCompile(part.Value))
		case "xpath":
			p.Nodes, err = markup.XPath(ctx, d.Root, part.Value)
		case "jq":
			var program jq.Program
			if program, err = jq.Compile(part.Value); err == nil {
				p.Values, err = program.Run(ctx, d.Body)
			}
		}
		if err != nil || part.Key != "" && len(p.Nodes)+len(p.Values) == 0 {
			return "", cmp.Or(err, errors.New("it matches nothing"))
		} else if err := p.AsMarkup(ctx); err != nil {
			return "", err
		}
		return p.Text()
	})
	if err != nil {
		return err.Error()
	}
	return prose.SingleSpaced(strings.ReplaceAll(text, string(prose.Seam), " "))
}

// Each page has «before|after» where it changes.
func TestAPickHoldsWhenThePageChanges(t *testing.T) {
	for name, c := range map[string]struct{ page, words, want string }{
		"an id":            {`<p>«a|b»</p><div id="buy"><b>«3|2» left</b></div>`, "3 left", "2 left"},
		"a generated id":   {`<h1>Lamp</h1><p id="«x1f3|x9c2»" class="«css-1x2y3z|css-9q8w7e»">«$5|$4»</p>`, "$5", "$4"},
		"a numbered id":    {`<ul>«|<li id=row-1>Tea <b>£1</b>»<li id=row-«1|2»>Cake <b>£«3|4»</b><li id=row-«2|3»>Bun <b>£2</b></ul>`, "£3", "£4"},
		"a state class":    {`<h1>Lamp</h1>«|<div class=sold-out>Other</div>»<p class="«sold-out|on-sale»">«Sold out|On sale»</p>`, "Sold out", "On sale"},
		"a shared class":   {`<div class=related><b class=price>$1</b>«|<b class=price>$2</b>»</div><div class=product><h1>Lamp</h1><b class=price>$«9|8»</b></div>`, "$9", "$8"},
		"a card":           {`«|<div><h3>C</h3><p><b class=price>$7</b></div>»<div><h3>A</h3><p><b class=price>$1</b></div><div><h3>B</h3><p><b class=price>$«2|3»</b></div>`, "$2", "$3"},
		"a section":        {`«|<section><h2>Spa</h2><p>New</section>»<section><h2>Gym</h2><p>Open</section><section><h2>Pool</h2><p>«Shut|Open»</section>`, "Pool Shut", "Pool Open"},
		"its paragraph":    {`«|<section><h2>Spa</h2><p>New</section>»<section><h2>Gym</h2><p>Shut</section><section><h2>Pool</h2><p>«Drained|Open»</section>`, "Drained", "Open"},
		"under a heading":  {`<h2>Gym</h2><p>«a|b»<h2 id=pool>Pool</h2><p>«Shut|Open</p>at 9<h3>Kids</h3><p>at 10»</p><script>«1|2»</script><h2>Spa</h2><p>«c|d»`, "Pool Shut", "Pool Open at 9 Kids at 10"},
		"the last heading": {`<h2>Gym</h2><p>«a|b»<h2>Pool (1)</h2><p>«Shut|Open»«|<h2>Spa</h2><p>New»`, "Pool (1) Shut", "Pool (1) Open"},
		"a wrapped one":    {`<div><h2>Gym</h2></div><p>«a|b»<div><h2>Pool</h2></div><p>«Shut|Open»<div><h2>Spa</h2></div><p>«c|d»`, "Pool Shut", "Pool Open"},
		"a later sentence": {`<h2>Pool</h2><p>It is big.«|<p>It is warm.»<p>It opens on «4|9» May.`, "It opens on 4 May.", "It opens on 9 May."},
		"the one table":    {`<p>Hi«|<table><tr><td>Advert</table>»<table><tr><th>Size<th>Stock<tr><td>M<td>«No|Yes»</table>`, "Size Stock M No", "Size Stock M Yes"},
		"a row":            {`<table><tr><th>Size<th>Stock«|<tr><td>41<td>Yes»<tr><td>42<td>«No|Yes»<tr><td>43<td>No</table>`, "42 No", "42 Yes"},
		"a ranked row":     {`<table>«<tr><td>1<td>Ann<td>9|<tr><td>1<td>Bo<td>12»<tr><td>2<td>«Bo<td>7|Ann<td>9»</table>`, "2 Bo 7", "1 Bo 12"},
		"a cell":           {`<table><thead><tr><th>Size«|<th>Fit»<th>Stock<th>Price<tbody>«|<tr><td>S<td>a<td>b<td>$1»<tr><td>M«|<td>Slim»<td>No<td>$«5|4»</table>`, "$5", "$4"},
		"with no header":   {`<table>«|<tr><td>S<td>Yes»<tr><td>M<td>«Gone|Back»<tr><td>L<td>No</table>`, "Gone", "Back"},
		"a definition":     {`<dl>«|<dt>Colour<dd>Red»<dt>Size<dd>M<dt>Ships<dd>«Later|Now»</dl>`, "Later", "Now"},
		"after a colon":    {`«|<p>Note: new»<p>Size: M<p>Status: «shut|open»`, "Status: shut", "Status: open"},
		"an item":          {`<ul>«|<li>Size 41 <i>Yes</i>»<li>Size 42 <i>«Sold out|In stock»</i><li>Size 43 <i>No</i></ul>`, "Sold out", "In stock"},
		"a link":           {`<p>«|<a href=/c>New</a> »<a href=/a>One</a> <a href=/b>«Two|Deux»</a>`, "Two", "Deux"},
		"any other class":  {`«|<p>New»<p>One<p class="lede «red|green»">«Two|Deux»`, "Two", "Deux"},
		"quotes":           {`<h2>Gym</h2><p>a<h2>Ben's "Pool"</h2><p>«Shut|Open»`, "Shut", "Open"},
		"XML":              {`<?xml version="1.0"?><a>«|<b>x</b>»<c id="build"><d>«1|2»</d></c><e>y</e></a>`, "1", "2"},

		"a notice put before it": {`<h2>Pool</h2>«|<p>Buy towels»<p>It is shut for now.<p>Call us.`, "It is shut for now.", "It is shut for now."},
		"a line before a state":  {`<h1>Lamp</h1>«|<p>Free delivery»<p class=sold-out>Sold out`, "Sold out", "Sold out"},
		"among many":             {`<h1>Log</h1>` + strings.Repeat("<p>Entry", 390) + `<p>Tickets are «not yet on sale|on sale».<p>End`, "Tickets are not yet on sale.", "Tickets are on sale."},
		"they start another":     {`<h2>Pool</h2><p>«Shut|Open»«|<p>Shut on Mondays»`, "Shut", "Open Shut on Mondays"},
		"both at once":           {`<h1>Lamp</h1>«|<p>Free delivery»<p>«Sold out|On sale»<h1>Desk</h1><p>Oak`, "Sold out", "Free delivery On sale"},
		"its first words go":     {`<h1>Tour</h1><p>Hello<p>Tickets are «not yet on sale|on sale».`, "Tickets are not yet on sale.", "Tickets are on sale."},
		"its words move on":      {`<h2>Pool</h2><p>«Shut|Open»<h2>Spa</h2><p>«Open|Shut»`, "Shut", "Open"},
		"a longer label":         {`<ul><li>Size 41 <i>Yes</i><li>Size 42 <i>«Gone|Back»</i>«|<li>Size 42.5 <i>No</i>»</ul>`, "Gone", "Back"},
		"a longer word":          {`<p>Size: M<p>Status: «shut|open»«|<p>Status page: new»`, "Status: shut", "Status: open"},
		"after a dash":           {`<ul><li>41 – «Gone|Back»<li>42 – «Gone|Few»<li>43 – Yes</ul>`, "42 – Gone", "42 – Few"},
		"a card with a link":     {`«|<div class=c><a>Z</a><b class=price>$7</b></div>»<div class=c><a>X</a><b class=price>$1</b></div><div class=c><a>Y</a><b class=price>$«3|2»</b></div>`, "$3", "$2"},
		"a row of boxes":         {`<div class=r><p>API<p>«Up|Slow»</div><div class=r><p>Mail<p>«Down|Up»</div>`, "Mail Down", "Mail Up"},
		"before the footer":      {`<h2>Gym</h2><p>a<h2>Pool</h2><p>«Shut|Open»<footer>«1|2» visits</footer>«|<p>Advert»`, "Pool Shut", "Pool Open"},
		"a header":               {`<section><header><h2>Gym</h2><p>a</header><p>b</section><section><header><h2>Pool</h2><p>«c|d»</header><p>«Shut|Open»</section>`, "Pool c Shut", "Pool d Open"},
		"headers in a row":       {`<div class=heading><h2>Pool</h2><a>«edit|Edit»</a></div><p>«Shut|Open»<div class=heading><h2>Spa</h2><a>edit</a></div><p>«c|d»`, "Pool edit Shut", "Pool Edit Open"},

		"an option":                {`<select><option>S<option« disabled|»>M« - Sold out|»<option>L - Sold out</select>`, "M - Sold out", "M"},
		"an option with brackets":  {`<select><option>X (none)<option>XL «(none)|- 2 left»<option>XXL (none)</select>`, "XL (none)", "XL - 2 left"},
		"a short second paragraph": {`<h2>Pool</h2><p>It is big.<p>«Shut|Open»<h2>Spa</h2><p>Shut today`, "Shut", "Open"},

		"by its currency": {`[{"currency":"EUR","rate":«1|2»},{"currency":"GBP","rate":«7|6»}]`, "7", "6"},
		"a JSON item":     {`{"items":[«{"id":1,"price":5},|»{"id":2,"price":«7|6»}]}`, "7", "6"},
		"by its name":     {`[«|{"tag_name":"b","n":0},»{"tag_name":"a \"\\(1)","x y":{"é":«7|6»}},{"tag_name":"c"}]`, "7", "6"},
		"a lone item":     {`{"results":[{"n":«7|6»}],"at":«1|2»}`, "7", "6"},
		"a null":          {`{"at":«1|2»,"shipped_at":«null|"May 4"»}`, "null", "May 4"},
		"the fortieth":    {`[` + strings.Repeat(`{"n":1},`, 39) + `«|{"n":1},»{"name":"last","n":«7|6»}]`, "7", "6"},
		"an odd member":   {`{"":{"if":{"in-stock":«false|true»}}}`, "false", "true"},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := versions(c.page)
			part, err := point(t, before, c.words, false)
			if err != nil {
				t.Fatal(err)
			}
			if was, is := read(t, before, part), read(t, after, part); was != c.words || is != c.want {
				t.Errorf("%v\nreads %q and then %q, want %q", part, was, is, c.want)
			}
		})
	}
}

func TestANoteThatComesAndGoesIsPickedWithItsRow(t *testing.T) {
	for _, page := range []string{
		`<ul><li>S<li>M« <small>Sold out</small>|»<li>L <small>Sold out</small></ul>`,
		`<ul><li>M«<small>Sold out</small>|»<li>ML<small>Sold out</small></ul>`,
		`<ul><li><b>S</b><li><b>M</b>«<span class=stock>Sold out</span>|»</ul>`,
		`<table><tr><td>S<td><tr><td>M<td>«<small>Sold out</small>|»<tr><td>L<td><small>Sold out</small></table>`,
		`<div class=size><b>S</b></div><div class="size «sold-out|»"><b>M</b>«<small>Sold out</small>|»</div><div class=size><b>L</b></div>`,
		`<form><label><input type=radio>S</label><label><input type=radio>M« <small>Sold out</small>|»</label></form>`,
	} {
		before, after := versions("<h1>Shirt</h1>" + page)
		part, err := point(t, before, "Sold out", false)
		if was, is := read(t, before, part), read(t, after, part); err != nil || strings.ReplaceAll(was, " ", "") != "MSoldout" || is != "M" {
			t.Errorf("%s: %v, %v reads %q and then %q", page, part, err, was, is)
		}
	}
}

func TestAPriceThatOnlyItsLooksMarkIsPicked(t *testing.T) {
	twice := `<div class=_1a>` + strings.Repeat("<div class=_3c>", 6) + `<p><b class=price>$«9|8»</b> <s>$12</s>` + strings.Repeat("</div>", 7)
	for _, page := range []string{
		`<div class=_1a><h1>Lamp</h1><div class="_2b _3c"><div class=_4d>Oak</div><div class=_5e>$«9|8»</div></div></div><div class=_6f>Shade $2</div>`,
		twice + strings.Replace(twice, "_1a", "_2b", 1),
		`<button><div>Oak</div><div class=price>$«9|8»</div></button><button><div>Ash</div><div class=price>$7</div></button>`,
	} {
		before, after := versions(page)
		part, err := point(t, before, "$9", false)
		if was, is := read(t, before, part), read(t, after, part); err != nil || was != "$9" || is != "$8" {
			t.Errorf("%v, %v reads %q and then %q", part, err, was, is)
		}
	}
}

// meter counts how often it is asked whether to stop, which is at every step of a search.
type meter struct {
	context.Context
	steps int
}

func (m *meter) Err() error {
	m.steps++
	return m.Context.Err()
}

func TestThePickOfASectionGrowsWithThePage(t *testing.T) {
	steps := func(headings int) int {
		var page strings.Builder
		for i := range headings {
			fmt.Fprintf(&page, "<h2>Day %d</h2>Shut", i)
		}
		tree, err := markup.Parse(t.Context(), page.String())
		if err != nil {
			t.Fatal(err)
		}
		d, m := &document.Document{Format: document.HTML, Root: tree.Root}, &meter{Context: t.Context()}
		o, _ := Of(m, d)
		section := o.Root.Children[1]
		if part, err := Pick(m, d, section.Number, false); err != nil || part.Box != section.Number {
			t.Fatalf("got %v, %v", part, err)
		}
		return m.steps
	}
	if few, many := steps(750), steps(7500); many > 11*few {
		t.Errorf("750 headings take %d steps, and 7,500 take %d", few, many)
	}
}

func versions(page string) (before, after string) {
	for i, box := range strings.Split(strings.ReplaceAll(page, "»", "«"), "«") {
		was, is := box, box
		if i%2 == 1 {
			was, is, _ = strings.Cut(box, "|")
		}
		before, after = before+was, after+is
	}
	if strings.HasPrefix(page, "<?") || !strings.Contains(page, "<") {
		return before, after
	}
	return "<html>" + before, "<html>" + after
}

func TestAListIsPickedByItsItems(t *testing.T) {
	for _, c := range []struct{ page, words, want string }{
		{`<p>Hi<ul id=jobs><li>Cook<li>Clerk</ul>`, "Cook Clerk", "#jobs > li"},
		{`<p>Hi<div id=jobs><ul><li><a href=/a>Cook</a> now</ul></div>`, "Cook", "#jobs > ul > li"},
		{`<h1>Us</h1><h2>Jobs</h2><ul><li>Cook<li>Clerk</ul>`, "Clerk", "//h2[normalize-space()='Jobs']/following-sibling::ul[1]/li"},
		{`<p>Hi<table id=t><tr><td>a<td>b<tr><td>c<td>d</table>`, "c", "#t > tbody > tr"},
		{`<p>Hi<div class=results><div><h3>A</h3><p>a</div><div><h3>B</h3><p>b</div></div>`, "B", ".results > div"},
		{`{"n":1,"jobs":[{"name":"Cook"},{"name":"Clerk"}]}`, "Cook", ".jobs"},
		{`[{"name":"Cook"}]`, "Cook", "."},
	} {
		page, _ := versions(c.page)
		if part, err := point(t, page, c.words, true); err != nil || part.Value != c.want {
			t.Errorf("%s gave %v, %v; want %s", c.page, part, err, c.want)
		}
	}
}

func TestWhatOnlyItsPlaceMarksIsWidenedOrRefused(t *testing.T) {
	for _, c := range []struct{ page, words, want string }{
		{"<html><p>Yes<p>No<p>Maybe", "No", ""},
		{`[{"status":"a","n":1},{"status":"b","n":2}]`, "2", ""},
		{"<html><p>Hi<div id=poll><p>Yes<p class=selected>No<p>Maybe</div>", "No", "#poll"},
		{`{"a":[5,6,7],"b":1}`, "6", ".a"},
	} {
		if part, err := point(t, c.page, c.words, false); part.Value != c.want || errors.Is(err, errNoHold) != (c.want == "") {
			t.Errorf("%s gave %v, %v", c.page, part, err)
		}
	}
}

func TestOutlineShowsWhatAReaderSees(t *testing.T) {
	for body, want := range map[string]string{
		`<html><title>T</title><h1>Boots</h1><p hidden>a</p><script>b</script><style>c</style><input type=submit value=Buy>`: "Boots Buy",
		"<html><meta charset=latin1><h1>Caf\xe9</h1>":                              "Café",
		"<html>" + strings.Repeat(" ", 2000) + "<meta charset=utf-8><h1>Café</h1>": "Café",
	} {
		raw := served(body)
		raw.ContentType = "text/html"
		if got := textOf(outline(t, raw).Root); got != want {
			t.Errorf("%s shows %q", body, got)
		}
	}
	if o := outline(t, served(`<html><div id="root"></div><script src="app.js"></script>`)); o.Root != nil {
		t.Errorf("an empty page shows %q", textOf(o.Root))
	}
	if o := outline(t, served("<html>"+strings.Repeat("<p>a", 2*maxBoxes))); !o.Cut || len(o.boxes) > maxBoxes+10 {
		t.Errorf("%d boxes, and cut is %v", len(o.boxes), o.Cut)
	}
}

func TestEveryPickReadsItsOwnBox(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	oneOf := func(from ...string) string { return from[random.IntN(len(from))] }
	letters := func(text string) string { return strings.ReplaceAll(text, " ", "") }
	offered := 0
	for range 40 {
		var source strings.Builder
		for i := range 25 {
			fmt.Fprintf(&source, "<%s %s>%s %s", oneOf("div", "p", "main", "span", "ul", "li", "h2", "h3", "table", "tr", "td", "th", "dt"),
				oneOf("", "", "hidden", "id=a", "id=b", "id=9", `id="a b"`, "class=price", `class="x list x"`, "class='w-1/2'", "itemprop=price", `data-id='a"b'`),
				oneOf("", fmt.Sprint("word", i)), oneOf("", "</div>", "</span>", "</h2>", "</table>", "</main></ul>"))
		}
		page := "<html>" + source.String()
		for _, p := range outline(t, served(page)).boxes {
			for _, items := range []bool{false, true} {
				part, err := pick(t, page, p.Number, items)
				if err != nil && strings.Contains(err.Error(), "please report") {
					t.Fatalf("%v in %s", err, page)
				}
				if err != nil || items || part.Box != p.Number || textOf(p) == "" {
					continue
				}
				if offered++; letters(read(t, page, part)) != letters(textOf(p)) {
					t.Fatalf("%v reads %q, not %q, in %s", part, read(t, page, part), textOf(p), page)
				}
			}
		}
	}
	if offered < 100 {
		t.Errorf("only %d boxes could be picked", offered)
	}
}

func TestAnEmptyJSONValueCanBeWatched(t *testing.T) {
	part, err := pick(t, `{"note":""}`, 1, false)
	if was, is := read(t, `{"note":""}`, part), read(t, `{"note":"Hi"}`, part); err != nil || was != "none" || is != "Hi" {
		t.Errorf("%v, %v reads %q and then %q", part, err, was, is)
	}
}

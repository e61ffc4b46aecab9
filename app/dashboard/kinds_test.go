package dashboard

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"time"

	"apollobar/internal/question"
)

func TestFormOffersEverySafeKindAndRefusesTheRest(t *testing.T) {
	r := newRig(t, "", nil)
	page := r.get("/add").body
	for _, c := range question.Conditions() {
		if offered := strings.Contains(page, `<option value="`+c.Name+`"`); offered != (!c.Command && c.Offer != "") {
			t.Errorf("%s: offered is %v", c.Name, offered)
		}
	}
	for _, n := range question.Narrowings() {
		if shown := strings.Contains(page, ` name="`+n.Name+`"`); shown == n.Command {
			t.Errorf("%s: shown is %v", n.Name, shown)
		}
	}
	for _, key := range question.Keys() {
		if question.IsSafe(key.Name) {
			continue
		}
		form := r.formWith(key.Name + "=" + cmp.Or(key.Example, "true"))
		if o := r.post("/add/save", form); o.status != http.StatusForbidden || r.watches() != "" {
			t.Errorf("%s gave %+v, and saved %q", key.Name, o, r.watches())
		}
	}
}

func TestYesTypedInTheFormIsAPhrase(t *testing.T) {
	r := newRig(t, "", nil)
	r.post("/add/save", r.formWith("title=t", "condition=new_item", "value=Yes"))
	wantText(t, r.detail("t").Question, `with "Yes"`)
}

func TestChannelsAreTickedHoweverTheyWereTyped(t *testing.T) {
	for notify, want := range map[string]string{"log, hook": "log hook", "[Hook]": "hook"} {
		r := newRig(t, "- id: x\n  url: WEB/page\n  contains: a\n  notify: "+notify+"\n", nil)
		page := r.get("/watch/x/edit").body
		ticked := strings.Join(captured(`name="notify" value="([^"]*)" checked`, page), " ")
		if ticked != want || strings.Contains(page, "no such channel") {
			t.Errorf("%s ticks %v", notify, ticked)
		}
	}
}

func TestFormTakesSeveralConditionsAndDatesFromNow(t *testing.T) {
	r := newRig(t, "", nil)
	form := r.formWith("title=t", "until=tomorrow")
	form["condition"], form["value"] = []string{"contains", "lacks", "changes"}, []string{"Open", "", ""}
	if o := r.post("/add/save", form); o.Field != "value-2" {
		t.Errorf("a missing phrase gave %+v", o)
	}
	form["value"][1] = "Sold out"
	r.post("/add/save", form)
	wantText(t, r.watches(), "  contains: Open\n  lacks: Sold out\n  changes: true\n  until: "+time.Now().AddDate(0, 0, 1).Format(time.DateOnly))
	wantText(t, r.get("/watch/t/edit").body, `value="Sold out"`)
}

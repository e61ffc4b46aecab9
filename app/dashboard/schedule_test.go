package dashboard

import (
	"strings"
	"testing"
	"time"

	"apollobar/internal/files/watch"
)

func TestHoursAreSavedAsCronAndReadBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, "", nil)
	tb := r.open("/add")
	tb.fill("#url", r.web.URL+"/page")
	tb.fill("#title", "x")
	tb.fill("#value", "open")
	tb.choose("#every", "15m")
	tb.click("#hours")
	tb.click("[value=sat]")
	tb.choose("#from", "8")
	r.save(tb, `cron: "*/15 8-16 * * mon-sat"`)

	tb.click("#edit-x")
	tb.holds("#from", "8")
	tb.want(element("#every") + `.selectedOptions[0].text === "Every 15 minutes" && ` + element("[value=sat]") + ".checked")
	tb.click("[value=wed]")
	r.save(tb, `cron: "*/15 8-16 * * mon,tue,thu,fri,sat"`)

	tb.click("#edit-x")
	tb.click("#hours")
	r.save(tb, "contains: open|every: 15 minutes")
}

func TestHoursCheckWhenTheySay(t *testing.T) {
	monday := time.Date(2030, 1, 7, 0, 0, 0, 0, time.UTC)
	for _, every := range []time.Duration{30 * time.Minute, time.Hour, 6 * time.Hour, 24 * time.Hour} {
		for from := range 24 {
			for to := 1; to <= 24; to++ {
				if from == to {
					continue
				}
				d := watch.NewDraft("id", "x", "run", "true", "cron", hours{every, []string{"mon", "sun"}, from, to}.cron())
				w, err := d.Watch(time.UTC)
				if back, ok := hoursOf(&d); err != nil || !ok || back.cron() != d.Get("cron") {
					t.Fatalf("%s reads back as %v (%v)", d.Get("cron"), back, err)
				}
				last := monday.Add(-time.Second)
				for at := monday; at.Weekday() == time.Monday; at = at.Add(30 * time.Minute) {
					since := at.Add(time.Duration(24-from)*time.Hour).Sub(monday) % (24 * time.Hour)
					want := since%every == 0 && since < time.Duration((to-from+23)%24+1)*time.Hour
					if got := w.Cron.Next(last).Equal(at); got != want {
						t.Fatalf("every %v from %d to %d is %s, which at %v gives %v", every, from, to, d.Get("cron"), at, got)
					}
					last = at
				}
			}
		}
	}
}

func TestHoursThatCannotBeAreRefused(t *testing.T) {
	r := newRig(t, "", nil)
	for field, changes := range map[string]string{"days": "from=9 to=17", "to": "days=mon from=9 to=9", "every": "days=mon from=9 to=17 every=7d"} {
		if o := r.post("/add/save", r.formWith(strings.Fields("hours=on "+changes)...)); o.Field != field || r.watches() != "" {
			t.Errorf("%s gave %+v", changes, o)
		}
	}
}

package dashboard

import (
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/problem"
)

func TestListOrderAndFilter(t *testing.T) {
	r := newRig(t, `
- {id: retired, run: exit 1}
- {id: waiting, title: Tour dates, url: WEB/page, contains: open}
- {id: news, run: echo shipped}
- {id: stuck, run: exit 0, notify: dead}
- {id: failing, run: exit 2}
- {id: invalid, rum: exit 1}
`, nil)
	r.do(dispatcher.TickAll, "")
	r.do(dispatcher.Retire, "retired")
	wantText(t, r.post("/watch/stuck/run", nil).Text, "not delivered", "no route")
	r.do(dispatcher.Run, "stuck")
	for filter, want := range map[string]string{
		"":            "attention stuck invalid failing news news waiting waiting retired retired",
		"TOUR+closed": "waiting waiting",
		"shipped":     "news news",
		"undelivered": "attention stuck",
		"tour+exit":   "",
	} {
		if got := strings.Join(captured(`id="(?:section|watch)-(\w+)"`, r.get("/?filter="+filter).body), " "); got != want {
			t.Errorf("the filter %q shows %q, want %q", filter, got, want)
		}
	}

	// Unread and undelivered news keeps its evidence on show, and can be given up on.
	wantText(t, r.get("/").body, "has been stuck on dead", `id="dismiss-stuck"`)
	if r.post("/watch/stuck/dismiss", nil); r.detail("stuck").Red() {
		t.Error("Dismiss left the watch red")
	}
}

func TestAnUnreadableFileIsNotAnEmptyList(t *testing.T) {
	r := newRig(t, "", nil)
	r.write(r.dir.Watches(), strings.Repeat("#", 9<<20))
	if body := r.get("/").body; !strings.Contains(body, "8 MiB") || strings.Contains(body, `id="welcome"`) {
		t.Error(body)
	}
}

func TestTheLastDiffOutlastsBeingRead(t *testing.T) {
	r := newRig(t, "- {id: x, url: WEB/page, changes: true, repeat: true}\n- {id: y, run: echo -5 degrees}\n", nil)
	r.do(dispatcher.TickAll, "")
	r.web.set("/page", "<p>Open at last</p>")
	r.do(dispatcher.Run, "x")
	r.post("/watch/x/mark-read", nil)
	wantText(t, r.get("/watch/x").body, "Last Change", "<del>Closed for now</del><ins>Open at last</ins>")
	wantText(t, r.get("/watch/y").body, "<div>-5 degrees</div>")
}

func TestAWatchThatHasGone(t *testing.T) {
	r := newRig(t, "", nil)
	for _, path := range []string{"/watch/x", "/watch/x/edit", "/watch/x/link"} {
		if a := r.get(path); a.status != http.StatusNotFound {
			t.Errorf("%s answered %d", path, a.status)
		}
	}
	for _, path := range []string{"/watch/x/run", "/watch/x/edit/save"} {
		wantText(t, r.post(path, r.formWith()).Text, "removed or renamed")
	}
}

func TestAnUnchangedPageIsNotSentAgain(t *testing.T) {
	r := newRig(t, manyWatches(1), nil)
	var revision string
	askAgain := func() int {
		return r.send(http.MethodGet, r.address("/"), nil, func(req *http.Request) { req.Header.Set("X-Revision", revision) }).status
	}
	r.eventually("the page stands", func() bool {
		revision = captured(`data-revision="(.*?)"`, r.get("/").body)[0]
		return askAgain() == http.StatusNoContent
	})
}

func TestRevisionFollowsChangesAndTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r revisions
		changes := make(chan struct{})
		changed := func() <-chan struct{} { return changes }
		first := r.current(changed)
		if time.Sleep(freshFor - time.Nanosecond); r.current(changed) != first {
			t.Error("it moved with nothing to show")
		}
		time.Sleep(time.Nanosecond)
		second := r.current(changed)
		changes = make(chan struct{})
		if third := r.current(changed); second == first || third == second {
			t.Error("it stood still:", first, second, third)
		}
	})
}

func TestChart(t *testing.T) {
	now := time.Date(2030, 5, 4, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		values     []float64
		threshold  float64
		line       string
		thresholdY float64
	}{
		{[]float64{400, 350, 300}, 200, "M0 14H50V32H100V50", 86},
		{[]float64{-10, 10}, 0, "M0 86H100V14", 50},
		{[]float64{5}, 5, "M100 50", 50},
		{[]float64{math.MaxFloat64, -math.MaxFloat64}, 0, "M0 14H100V86", 50},
	} {
		var readings []dispatcher.Reading
		for i, value := range c.values {
			readings = append(readings, dispatcher.Reading{At: now.Add(time.Duration(i) * time.Hour), Value: value})
		}
		if got := chartOf(readings, &c.threshold, now); got.Line != c.line || got.ThresholdY != c.thresholdY {
			t.Errorf("%v against %v gave %+v", c.values, c.threshold, got)
		}
	}
}

func TestTroubleOf(t *testing.T) {
	for p, want := range map[*problem.Problem][]string{
		{Cause: `the page starts "a; b" (c; d)`, Cure: "correct it; or not"}:       {`The page starts "a; b" (c; d).`, "Correct it; or not."},
		{File: "watches.yaml", Line: 3, Cause: "odd", Cure: `did you mean "run"?`}: {"watches.yaml line 3: odd.", `Did you mean "run"?`},
		{Cause: `it starts "Moved."`}:                                              {`It starts "Moved."`, ""},
		{Cause: "empty", Cure: "try {render: true} or {dir}"}:                      {"Empty.", "Try “Render in Chrome” or dir (set through Edit Watches in the menu)."},
		{Cause: "jq failed"}: {"jq failed.", ""},
	} {
		if got := troubleOf(terms, p.Error(), p); !slices.Equal([]string{got.Cause, got.Cure}, want) {
			t.Errorf("%q became %q", p, got)
		}
	}
}

func TestASemicolonInACommandsErrorIsNoCure(t *testing.T) {
	r := newRig(t, "- {id: x, run: 'echo \"disk full; giving up\" >&2; exit 3'}\n", nil)
	r.do(dispatcher.Run, "x")
	wantText(t, captured(`class="trouble"><strong>(.*?)</strong>`, r.get("/").body)[0], "disk full; giving up")
}

func TestRunNowDoesNotCallNewsDeliveredThatWaitsForTheConfig(t *testing.T) {
	r := newRig(t, "", nil)
	r.write(r.dir.Config(), strings.Replace(r.file(r.dir.Config()), "notify:", "notfy:", 1))
	r.write(r.dir.Watches(), "- {id: x, run: 'true'}\n")
	for range 2 { // the check, and then only the delivery
		if o := r.post("/watch/x/run", nil); !o.Failed || !strings.Contains(o.Text, "waits until config.yaml is mended") {
			t.Errorf("Run Now says %+v", o)
		}
	}
	wantText(t, r.get("/").body, "waits until config.yaml is mended")
}

func TestAPanicCostsOnlyItsJob(t *testing.T) {
	j := startJob(func(*http.Request) outcome { panic("oops") }, nil)
	<-j.done
	wantText(t, j.outcome.Text, "oops", "bug")
}

// BenchmarkList is what an open page costs with 1,000 watches, the client's share included.
func BenchmarkList(b *testing.B) {
	r := newRig(b, strings.ReplaceAll(manyWatches(1000), ", after: 2099-01-01", ""), nil)
	r.do(dispatcher.TickAll, "")
	for _, c := range [][2]string{{"changed", "/"}, {"filtered", "/?filter=watch+9"}, {"unchanged", "/"}} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				r.send(http.MethodGet, r.address(c[1]), nil, func(req *http.Request) {
					if c[0] == "unchanged" {
						req.Header.Set("X-Revision", r.server.site.revisions.current(r.dispatcher.Changed))
					}
				})
			}
		})
	}
}

func TestDismissingAFaultLeavesTheOthers(t *testing.T) {
	r := newRig(t, "- {id: a, run: 'true', notify: dead}\n- {id: b, run: 'true', notify: dead}\n", nil)
	for range 3 {
		r.do(dispatcher.Run, "a")
		r.do(dispatcher.Run, "b")
	}
	r.write(r.dir.Watches(), "[]\n")
	buttons := regexp.MustCompile(`data-post="(/fault/[^?]+)`).FindAllStringSubmatch(r.get("/").body, -1)
	if len(buttons) != 2 {
		t.Fatalf("the page can dismiss %q, want the news of both deleted watches", buttons)
	}
	r.post(buttons[0][1], nil)
	if faults := r.dispatcher.Snapshot().Faults; len(faults) != 1 || !strings.Contains(buttons[1][1], faults[0].Key) {
		t.Errorf("the faults are %v, want only that of %s", faults, buttons[1][1])
	}
}

package dashboard

import (
	"testing"

	"apollobar/dispatcher"
)

func TestWhatWasPassedOverIsShown(t *testing.T) {
	r := newRig(t, "- {id: x, url: WEB/page, changes: true}\n", nil)
	for _, menu := range []string{"Home", "Start"} {
		r.web.set("/page", "<nav>"+menu+"</nav><p>Closed for now</p>")
		r.do(dispatcher.TickAll, "")
	}
	wantText(t, r.get("/watch/x").body, "Passed Over", "<del>Home</del><ins>Start</ins>")
}

package dashboard

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var closeBrowser = func() {}

// browser is shared, since starting it takes longer than most tests do.
var browser = sync.OnceValues(func() (context.Context, error) {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(browserPath()), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WindowSize(1000, 800),
	}
	for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "disable-dev-shm-usage", "use-mock-keychain"} {
		options = append(options, chromedp.Flag(flag, true))
	}
	options = append(options, chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ = chromedp.NewContext(ctx)
	closeBrowser = func() {
		_ = chromedp.Cancel(ctx) // stop kills it if it would not close
		stop()
	}
	return ctx, chromedp.Do(ctx)
})

func browserPath() string {
	for _, name := range []string{"chromium", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// tab is a window of its own, so that it is on show whatever other tests are doing.
type tab struct {
	t   testing.TB
	ctx context.Context
	// refusedFrame is set once the browser has refused to put a page in a frame.
	refusedFrame atomic.Bool
}

// open fails the test if the page ever throws, or breaks its own security policy.
func (r *rig) open(path string) *tab {
	r.t.Helper()
	if browserPath() == "" {
		r.t.Skip("needs chromium")
	}
	parent, err := browser()
	if err != nil {
		r.t.Fatal(err)
	}
	ctx, cancel := chromedp.NewContext(parent, chromedp.WithNewWindow(true))
	tb := &tab{t: r.t, ctx: ctx}
	if err := chromedp.Do(ctx); err != nil {
		r.t.Fatal(err)
	}
	var listening sync.WaitGroup
	console := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			switch {
			case message.Type == chromedp.ConsoleInfo:
			case strings.HasPrefix(message.Text, "Failed to load resource"): // as any status but 2xx is reported
			case strings.Contains(message.Text, "frame-ancestors 'none'"):
				tb.refusedFrame.Store(true)
			default:
				r.t.Errorf("the console says: %s", message.Text)
			}
		}
	})
	r.t.Cleanup(func() {
		cancel()
		listening.Wait()
	})
	tb.do(chromedp.Navigate(r.address(path)))
	return tb
}

func (tb *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	tb.t.Helper()
	ctx, cancel := context.WithTimeout(tb.ctx, patient)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		tb.t.Fatal(err)
	}
}

func (tb *tab) run(script string) {
	tb.t.Helper()
	tb.do(chromedp.Evaluate[chromedp.Void](script))
}

// until waits for a JavaScript expression to be true, also across a change of page.
func (tb *tab) until(expression string) {
	tb.t.Helper()
	for deadline := time.Now().Add(patient); ; time.Sleep(25 * time.Millisecond) {
		holds, err := chromedp.Run(tb.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+`)`))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			text, _ := chromedp.Run(tb.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			tb.t.Fatalf("gave up waiting for %s (%v); the page says:\n%s", expression, err, text)
		}
	}
}

// want is until without the waiting.
func (tb *tab) want(expression string) {
	tb.t.Helper()
	if holds, err := chromedp.Run(tb.ctx, chromedp.Evaluate[bool](`Boolean(`+expression+`)`)); !holds {
		tb.t.Errorf("want %s (%v)", expression, err)
	}
}

func literal(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted)
}

func element(selector string) string { return "document.querySelector(" + literal(selector) + ")" }

// sees waits until the element is on show with the text in it.
func (tb *tab) sees(selector, text string) {
	tb.t.Helper()
	tb.until(fmt.Sprintf("%[1]s?.checkVisibility() && %[1]s.innerText.includes(%s)", element(selector), literal(text)))
}

func (tb *tab) misses(selector string) {
	tb.t.Helper()
	tb.until("!" + element(selector))
}

// click presses the mouse on the element, once that is ready for it.
func (tb *tab) click(selector string) {
	tb.t.Helper()
	tb.until(fmt.Sprintf(`%[1]s?.checkVisibility() && !%[1]s.ariaBusy`, element(selector)))
	at, err := chromedp.Run(tb.ctx, chromedp.Evaluate[[]float64](fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(%s)`, element(selector))))
	if err != nil {
		tb.t.Fatal(err)
	}
	tb.do(chromedp.MouseClickXY(at[0], at[1]))
}

// fill replaces a field's text as a paste does.
func (tb *tab) fill(selector, text string) {
	tb.t.Helper()
	tb.until(element(selector) + "?.checkVisibility()")
	tb.run(fmt.Sprintf(`%[1]s.focus(); %[1]s.select(); document.execCommand("insertText", false, %s)`, element(selector), literal(text)))
}

func (tb *tab) press(keys string) {
	tb.t.Helper()
	tb.do(chromedp.KeyEvent(keys))
}

func (tb *tab) holds(selector, value string) {
	tb.t.Helper()
	tb.until(element(selector) + "?.value === " + literal(value))
}

// choose sets a drop-down.
func (tb *tab) choose(selector, value string) {
	tb.t.Helper()
	tb.run(fmt.Sprintf(`%[1]s.value = %s; %[1]s.dispatchEvent(new Event("input", {bubbles: true}))`, element(selector), literal(value)))
}

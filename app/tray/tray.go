// Package tray draws the agent's menu in the status bar. It alone imports
// systray, and decides nothing: the menu comes from package app as data.
package tray

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"fyne.io/systray"

	"apollobar/app"
	"apollobar/assets"
)

// Run shows the menu until the agent is done, and stops it. It must be called
// on the main goroutine. It calls launched, on another, once the desktop knows
// the app. On macOS the process may exit before Run returns.
func Run(agent *app.Agent, launched func()) {
	t := &tray{agent: agent, icon: -1}
	// onReady must return, or Linux shows the icon and never the menu.
	onReady := func() {
		go launched()
		go func() {
			agent.Menus(t.show)
			// Stop gives any other error again, to a caller that is still there.
			if err := agent.Stop(); errors.Is(err, app.ErrLost) {
				fmt.Fprintln(os.Stderr, err)
				os.Exit(2) // on a Mac, Quit would exit with 0, and launchd would start no other
			}
			systray.Quit()
		}()
	}
	// A Mac that logs out calls this without Quit.
	onExit := func() { _ = agent.Stop() }
	mendSubmenus()
	systray.Run(onReady, onExit)
}

// tray is used by one goroutine, since systray's items are not safe for more.
type tray struct {
	agent *app.Agent
	icon  assets.Icon
	rows  []*row
}

type row struct {
	item     app.Item
	native   *systray.MenuItem
	children []*row
}

func (t *tray) show(menu app.Menu) {
	if menu.Icon != t.icon {
		t.icon = menu.Icon
		if template := menu.Icon.Template(); template != nil {
			systray.SetTemplateIcon(template, menu.Icon.PNG())
		} else {
			systray.SetIcon(menu.Icon.PNG())
		}
	}
	systray.SetTooltip(menu.Tooltip)
	t.rows = t.reconcile(nil, t.rows, menu.Items)
}

// reconcile relabels the rows that still mean the same and replaces the rest. A
// row never takes on another meaning, so a late click cannot retire the wrong watch.
func (t *tray) reconcile(parent *systray.MenuItem, rows []*row, items []app.Item) []*row {
	kept := 0
	for kept < min(len(rows), len(items)) && sameMeaning(rows[kept].item, items[kept]) {
		kept++
	}
	// systray can only append, and can remove a separator only with the whole menu.
	if slices.ContainsFunc(rows[kept:], func(r *row) bool { return r.item.Separator }) {
		kept = 0
		systray.ResetMenu()
	} else {
		for _, r := range rows[kept:] {
			r.native.Remove()
		}
	}
	rows = rows[:kept]
	for i, item := range items {
		if i >= kept {
			rows = append(rows, t.add(parent, item))
		} else if rows[i].item.Label != item.Label {
			rows[i].native.SetTitle(label(item))
		}
		rows[i].item = item
		rows[i].children = t.reconcile(rows[i].native, rows[i].children, item.Children)
	}
	return rows
}

func sameMeaning(a, b app.Item) bool {
	return a.Key == b.Key && a.Click == b.Click && a.Separator == b.Separator && a.Enabled() == b.Enabled()
}

func (t *tray) add(parent *systray.MenuItem, item app.Item) *row {
	r := &row{}
	switch {
	case item.Separator:
		systray.AddSeparator()
		return r
	case parent != nil:
		r.native = parent.AddSubMenuItem(label(item), "")
	case item.Checkable:
		r.native = systray.AddMenuItemCheckbox(label(item), "", item.Checked)
	default:
		r.native = systray.AddMenuItem(label(item), "")
	}
	if !item.Enabled() {
		r.native.Disable()
	}
	if item.Click != (app.Click{}) {
		go func(clicks <-chan struct{}) {
			// Removing the item closes the channel, which ends the range without a click.
			for range clicks {
				t.agent.Click(item.Click)
			}
		}(r.native.ClickedCh)
	}
	return r
}

func label(item app.Item) string {
	if runtime.GOOS == "darwin" {
		return item.Label
	}
	return strings.ReplaceAll(item.Label, "_", "__") // a lone one marks a mnemonic
}

package e2e

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"apollobar/dispatcher"
)

// desktop is a status bar and a notification server on a real, private session bus.
type desktop struct {
	*person
	bus *dbus.Conn

	mu            sync.Mutex
	item          dbus.Sender
	notifications []string
}

func (d *desktop) RegisterStatusNotifierItem(sender dbus.Sender, _ string) *dbus.Error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.item = sender
	return nil
}

func (d *desktop) Notify(_ string, _ uint32, _, summary, _ string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.notifications = append(d.notifications, summary)
	return uint32(len(d.notifications)), nil
}

func (d *desktop) shown() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.notifications)
}

func newDesktop(p *person) *desktop {
	if _, err := exec.LookPath("dbus-daemon"); err != nil {
		p.t.Skip("needs dbus-daemon")
	}
	// An empty data folder keeps the bus from starting the machine's own services.
	daemon := exec.Command("dbus-daemon", "--session", "--nofork", "--print-address")
	daemon.Env = append(slices.Clone(p.env), "XDG_DATA_DIRS="+p.home)
	out, err := daemon.StdoutPipe()
	p.must(err)
	p.background(daemon)
	address, err := bufio.NewReader(out).ReadString('\n')
	p.must(err)
	address = strings.TrimSpace(address)
	p.env = append(p.env, "DBUS_SESSION_BUS_ADDRESS="+address)

	d := &desktop{person: p}
	d.bus, err = dbus.Connect(address)
	p.must(err)
	p.t.Cleanup(func() { d.bus.Close() })
	for name, path := range map[string]dbus.ObjectPath{
		"org.kde.StatusNotifierWatcher": "/StatusNotifierWatcher", "org.freedesktop.Notifications": "/org/freedesktop/Notifications",
	} {
		p.must(d.bus.Export(d, path, name))
		_, err := d.bus.RequestName(name, dbus.NameFlagDoNotQueue)
		p.must(err)
	}
	return d
}

func (p *person) menuBar() *exec.Cmd {
	cmd := exec.Command(filepath.Join(bin, "apollo-bar"))
	cmd.Env = p.env
	return cmd
}

// startMenuBar returns a quit that expects a clean exit, and gives what went to stderr.
func (p *person) startMenuBar() (quit func() string) {
	p.t.Helper()
	var said strings.Builder
	bar := p.menuBar()
	bar.Stderr = &said
	p.background(bar)
	return func() string {
		p.t.Helper()
		p.must(bar.Process.Signal(syscall.SIGTERM))
		p.must(bar.Wait())
		return said.String()
	}
}

func (d *desktop) object(path dbus.ObjectPath) dbus.BusObject {
	var item dbus.Sender
	d.eventually("the icon", func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		item = d.item
		return item != ""
	})
	return d.bus.Object(string(item), path)
}

type menuRow struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// find follows labels down through the submenus.
func (d *desktop) find(labels ...string) (id int32, found bool) {
	var revision uint32
	var row menuRow
	d.must(d.object("/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &row))
	for _, label := range labels {
		children := row.Children
		if !slices.ContainsFunc(children, func(child dbus.Variant) bool {
			row = menuRow{}
			d.must(child.Store(&row))
			return row.Properties["label"].Value() == label
		}) {
			return 0, false
		}
	}
	return row.ID, true
}

func (d *desktop) await(labels ...string) (id int32) {
	d.t.Helper()
	d.eventually(strings.Join(labels, " > "), func() (found bool) {
		id, found = d.find(labels...)
		return found
	})
	return id
}

func (d *desktop) clickID(id int32) {
	d.must(d.object("/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.Event", 0, id, "clicked", dbus.MakeVariant(""), uint32(0)).Err)
}

// click tries again if the menu was redrawn under the pointer, as a person would.
func (d *desktop) click(effect func() bool, labels ...string) {
	d.t.Helper()
	var clicked int32
	d.await(labels...)
	d.eventually("the effect of "+strings.Join(labels, " > "), func() bool {
		if effect() {
			return true
		}
		if id, found := d.find(labels...); found && id != clicked {
			d.clickID(id)
			clicked = id
		}
		return false
	})
}

func (d *desktop) iconIsRed() bool {
	var icons []struct {
		Width, Height int32
		ARGB          []byte
	}
	d.must(d.object("/StatusNotifierItem").StoreProperty("org.kde.StatusNotifierItem.IconPixmap", &icons))
	var red, opaque int
	for pixel := range slices.Chunk(icons[0].ARGB, 4) {
		if pixel[0] == 0xff {
			opaque++
			if pixel[1] > 200 && pixel[2] < 100 && pixel[3] < 100 {
				red++
			}
		}
	}
	return red > opaque/2
}

func TestClickingTheRealMenu(t *testing.T) {
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<p>Soon</p>") }))
	defer page.Close()
	p := newPerson(t, `
- {id: job, title: Job_1 done?, run: test -f done}
- {id: flaky, run: test -f mended && exit 1 || exit 3}
- {id: page, url: "`+page.URL+`", contains: Now}
- {id: other, run: "false"}
`, "")
	p.must(os.Remove(p.dir.Config()))
	d := newDesktop(p)
	bar := p.background(p.menuBar())
	is := func(id string, status dispatcher.Status) func() bool {
		return func() bool { return p.watch(id).Status == status }
	}
	d.await("4 watching, 1 needs attention")
	d.await("page", "Last saw: Soon")

	p.write(p.file("done"), "")
	d.click(is("job", dispatcher.Retired), "Job__1 done?", "Run Now")
	d.click(func() bool { return !p.job().Unread }, "Job__1 done?  (resolved)", "Dismiss")
	if got := d.shown(); !slices.Equal(got, []string{"Job_1 done?"}) || d.iconIsRed() {
		t.Fatalf("notifications: %q; red: %v", got, d.iconIsRed())
	}

	for errors := 2; errors <= 3; errors++ {
		d.click(func() bool { return p.watch("flaky").ConsecutiveErrors >= errors }, "flaky  (failing)", "Run Now")
	}
	p.eventually("a red icon and its alert", func() bool { return d.iconIsRed() && len(d.shown()) == 2 })
	p.write(p.file("mended"), "")
	d.click(is("flaky", dispatcher.Waiting), "Run All Now")
	p.eventually("a plain icon", func() bool { return !d.iconIsRed() })

	// A click on a row that has gone reaches nothing, least of all its successor.
	stale := d.await("page", "Retire")
	d.click(is("page", dispatcher.Retired), "page", "Retire")
	d.await("Retired", "page", "Revive")
	d.clickID(stale)
	d.click(func() bool { return len(d.shown()) == 3 }, "Send Test", "native")
	if !is("other", dispatcher.Waiting)() || !is("flaky", dispatcher.Waiting)() {
		t.Error("Retire retired another watch too")
	}
	d.click(is("page", dispatcher.Waiting), "Retired", "page", "Revive")

	p.write(p.dir.Watches(), "- {id: saved, run: \"false\"}\n")
	d.await("saved", "Run Now")
	d.clickID(d.await("Quit (stops watching)"))
	p.must(bar.Wait())
}

func TestWithoutAStatusBarItSaysSoAndGoesOn(t *testing.T) {
	p := newPerson(t, trueWatch, toInbox)
	quit := p.startMenuBar()
	p.eventually("the news", func() bool { return len(p.inbox()) == 1 })
	if said := quit(); !strings.Contains(said, "without an icon") {
		t.Errorf("it said:\n%s", said)
	}
}

func TestQuitIsFinalEvenIfTheLastSaveFails(t *testing.T) {
	p := newPerson(t, waitingWatch, toInbox)
	quit := p.startMenuBar()
	p.eventually("the first check", func() bool { return p.job().LastChecked != nil })
	p.must(os.RemoveAll(p.dir.Mirror()))
	p.must(os.MkdirAll(p.dir.Mirror()+"/in the way", 0o700))
	if out, err := p.command("retire", "job").CombinedOutput(); err == nil {
		t.Fatalf("the change was saved:\n%s", out)
	}
	if said := quit(); !strings.Contains(said, "apollo-bar: cannot save") {
		t.Errorf("it said:\n%s", said)
	}
}

// Package secrettest gives a test a real Secret Service of its own, or none.
package secrettest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

// BusVariable is how a program finds the session bus.
const BusVariable = "DBUS_SESSION_BUS_ADDRESS"

// Keychain is gnome-keyring, on a private session bus that can activate nothing.
type Keychain struct {
	// Address is the value for BusVariable.
	Address string

	t      testing.TB
	bus    *dbus.Conn
	daemon *os.Process
}

// None leaves this process, and those that it starts, with no keychain until the test ends.
func None(t testing.TB) {
	use(t, "unix:path="+filepath.Join(t.TempDir(), "absent"))
}

// Use starts a Keychain for this process, and those that it starts, until the test ends.
func Use(t testing.TB) *Keychain {
	k := Start(t)
	use(t, k.Address)
	t.Cleanup(func() {
		// go-keyring uses the process's shared connection, which must not outlive this bus.
		if shared, err := dbus.SessionBus(); err == nil {
			shared.Close()
		}
	})
	return k
}

func use(t testing.TB, address string) {
	if runtime.GOOS == "darwin" {
		t.Fatal("on a Mac this would use the person's own Keychain; keep the test to Linux")
	}
	t.Setenv(BusVariable, address)
}

// Need skips the test where a Keychain cannot be started.
func Need(t testing.TB) {
	for _, program := range []string{"dbus-daemon", "gnome-keyring-daemon"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs " + program)
		}
	}
}

// Start starts an unlocked Keychain, and leaves the environment alone.
func Start(t testing.TB) *Keychain {
	Need(t)
	k := &Keychain{t: t}
	dir, err := os.MkdirTemp("", "keychain") // t.TempDir can be too long for a socket
	k.must(err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	k.Address = "unix:path=" + filepath.Join(dir, "bus")
	config := filepath.Join(dir, "session.conf")
	k.must(os.WriteFile(config, []byte(`<busconfig><type>session</type><listen>`+k.Address+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o600))

	bus := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	out, err := bus.StdoutPipe()
	k.must(err)
	k.background(bus)
	_, err = bufio.NewReader(out).ReadString('\n')
	k.must(err)
	k.bus, err = dbus.Connect(k.Address)
	k.must(err)
	t.Cleanup(func() { k.bus.Close() })

	daemon := exec.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	daemon.Env = []string{BusVariable + "=" + k.Address, "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir}
	daemon.Stdin = strings.NewReader("password")
	k.background(daemon)
	k.daemon = daemon.Process
	for deadline := time.Now().Add(time.Minute); !k.isOpen(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gnome-keyring did not open its login collection")
		}
	}
	return k
}

const (
	busName = "org.freedesktop.secrets"
	login   = dbus.ObjectPath("/org/freedesktop/secrets/collection/login")
)

func (k *Keychain) isOpen() bool {
	locked, err := k.bus.Object(busName, login).GetProperty("org.freedesktop.Secret.Collection.Locked")
	return err == nil && locked.Value() == false
}

// Lock locks the keychain. Nothing on its bus can prompt for the password.
func (k *Keychain) Lock() {
	k.must(k.bus.Object(busName, "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{login}).Err)
}

// Freeze makes the keychain answer nothing, as one does that is asking for its password, until resume.
func (k *Keychain) Freeze() (resume func()) {
	k.must(k.daemon.Signal(syscall.SIGSTOP))
	return func() { k.must(k.daemon.Signal(syscall.SIGCONT)) }
}

// Count is how many secrets the keychain holds.
func (k *Keychain) Count() int {
	var items []dbus.ObjectPath
	k.must(k.bus.Object(busName, login).Call("org.freedesktop.Secret.Collection.SearchItems", 0, map[string]string{}).Store(&items))
	return len(items)
}

func (k *Keychain) background(cmd *exec.Cmd) {
	k.must(cmd.Start())
	k.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

func (k *Keychain) must(err error) {
	k.t.Helper()
	if err != nil {
		k.t.Fatal(err)
	}
}

package foreground

import (
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

func TestOnlyAProgramChangesTheModes(t *testing.T) {
	ours, theirs, err := pty.Open()
	if err != nil {
		t.Skip("needs a terminal")
	}
	defer ours.Close()
	defer theirs.Close()
	fd := int(theirs.Fd())
	usual := *modes(fd)
	for flag, same := range map[uint32]bool{unix.PENDIN: true, unix.ICANON: false} {
		changed := usual
		changed.Lflag ^= flag
		if err := unix.IoctlSetTermios(fd, unix.TCSETS, &changed); err != nil || (*modes(fd) == usual) != same {
			t.Errorf("flag %#x: want the same modes: %v (%v)", flag, same, err)
		}
	}
}

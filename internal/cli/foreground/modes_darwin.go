package foreground

import "golang.org/x/sys/unix"

const getModes = unix.TIOCGETA

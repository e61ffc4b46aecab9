package process

import (
	"encoding/binary"
	"strings"
)

// parseProcArgs reads the arguments in macOS's kern.procargs2: their count, the
// program's path, padding, the arguments and then the variables, each ended by a zero.
func parseProcArgs(raw []byte) []string {
	if len(raw) < 4 {
		return nil
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(int(binary.NativeEndian.Uint32(raw)), len(words)-1)]
}

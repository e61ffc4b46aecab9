package process

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// pipeGrace bounds the wait for output from children that outlive the program.
	pipeGrace = 500 * time.Millisecond
	// pipeSize is the most that a pipe can hold.
	pipeSize = 1 << 20
)

// streams connects one try at starting a child to its Cmd's input and output.
type streams struct {
	// theirs are copies, so that a start that hangs never sees a descriptor closed and used again.
	theirs []int

	stdin   io.Reader
	input   *os.File
	outputs map[*os.File]io.Writer

	copying  sync.WaitGroup
	failOnce sync.Once
	writeErr error
}

func newStreams(c *Cmd) (_ *streams, err error) {
	s := &streams{stdin: c.Stdin, outputs: map[*os.File]io.Writer{}}
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	defer func() {
		if err != nil {
			closeAll(s.theirs)
			s.close()
		}
	}()

	files := append([]*os.File{null, null, null}, c.ExtraFiles...)
	for fd, stream := range []any{c.Stdin, c.Stdout, c.Stderr} {
		switch file, isFile := stream.(*os.File); {
		case stream == nil:
		case isFile:
			files[fd] = file
		case fd == 2 && c.Stderr == c.Stdout:
			files[fd] = files[1]
		default:
			r, w, err := os.Pipe()
			if err != nil {
				return nil, err
			}
			if fd == 0 {
				files[fd], s.input = r, w
			} else {
				files[fd], s.outputs[r] = w, stream.(io.Writer)
			}
			defer files[fd].Close()
		}
	}
	for _, file := range files {
		fd := -1
		if file != nil {
			if fd, err = unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, len(files)); err != nil {
				return nil, os.NewSyscallError("dup", err)
			}
		}
		s.theirs = append(s.theirs, fd)
	}
	return s, nil
}

func closeAll(fds []int) {
	for _, fd := range fds {
		if fd >= 0 {
			syscall.Close(fd)
		}
	}
}

// copy feeds and reads the child, and calls fail if its output cannot be kept.
func (s *streams) copy(fail func(error)) {
	if s.input != nil {
		go func() {
			_, _ = io.Copy(s.input, s.stdin) // a child need not read its input
			s.input.Close()
		}()
	}
	for pipe, w := range s.outputs {
		s.copying.Go(func() {
			_, err := io.Copy(w, pipe)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				// A slow writer must still get all that the child wrote.
				_, err = io.Copy(w, io.LimitReader(buffered{pipe}, pipeSize))
			}
			if err != nil {
				s.failOnce.Do(func() { s.writeErr = err })
				fail(err)
			}
		})
	}
}

// finish returns once the output of a child that has ended is copied.
func (s *streams) finish() error {
	for pipe := range s.outputs {
		_ = pipe.SetReadDeadline(time.Now().Add(pipeGrace))
	}
	s.copying.Wait()
	s.close()
	return s.writeErr
}

func (s *streams) close() {
	s.input.Close()
	for pipe := range s.outputs {
		pipe.Close()
	}
}

// buffered reads what a pipe already holds, and waits for no more.
type buffered struct{ pipe *os.File }

func (b buffered) Read(p []byte) (n int, err error) {
	if raw, err := b.pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), p) })
	}
	if n <= 0 {
		return 0, io.EOF
	}
	return n, nil
}

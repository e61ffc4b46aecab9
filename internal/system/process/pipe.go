package process

import (
	"errors"
	"os"
)

// Pipe talks to a child that reads descriptor 3 and writes descriptor 4.
type Pipe struct{ in, out *os.File }

// StartWithPipe is Start for such a child. The caller must also close the Pipe.
func (c *Cmd) StartWithPipe() (*Pipe, error) {
	theirIn, out, outErr := os.Pipe()
	in, theirOut, inErr := os.Pipe()
	defer theirIn.Close()
	defer theirOut.Close()
	p, err := &Pipe{in, out}, errors.Join(outErr, inErr)
	if err == nil {
		c.ExtraFiles = []*os.File{theirIn, theirOut}
		err = c.Start()
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Pipe) Read(b []byte) (int, error)  { return p.in.Read(b) }
func (p *Pipe) Write(b []byte) (int, error) { return p.out.Write(b) }

// Close may be called more than once, and ends a Read or a Write.
func (p *Pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }

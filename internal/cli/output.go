package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
)

// colour is an ANSI graphics code.
type colour string

const (
	none   colour = ""
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

// printer is the only way to the terminal, and lets no outside text control it.
// Results go to standard output, and trouble to standard error with one prefix.
type printer struct {
	out    *bufio.Writer
	errors io.Writer
	// width is 0 unless standard output is a terminal.
	width    int
	coloured bool
}

func newPrinter(stdout *os.File, stderr io.Writer) *printer {
	p := &printer{out: bufio.NewWriter(stdout), errors: stderr}
	if fd := int(stdout.Fd()); term.IsTerminal(fd) {
		p.width, _, _ = term.GetSize(fd)
		if p.width <= 0 {
			p.width = 80
		}
		p.coloured = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	return p
}

// flush does not blame us for a reader that left early, as `head` does.
func (p *printer) flush() error {
	if err := p.out.Flush(); !errors.Is(err, syscall.EPIPE) {
		return err
	}
	return nil
}

func (p *printer) paint(c colour, text string) string {
	if !p.coloured || c == none {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// say prints a line of the result.
func (p *printer) say(format string, args ...any) { p.sayIn(none, format, args...) }

func (p *printer) sayIn(c colour, format string, args ...any) {
	fmt.Fprintln(p.out, p.paint(c, plain.Text(fmt.Sprintf(format, args...))))
}

func (p *printer) warn(format string, args ...any) {
	_ = p.flush() // keeps the order; Main reports a failure
	fmt.Fprintln(p.errors, "apollo-watch:", strings.TrimSpace(plain.Text(fmt.Sprintf(format, args...))))
}

func printJSON[T any](p *printer, value T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	if _, err := p.out.Write(plain.JSON(text.Bytes())); !errors.Is(err, syscall.EPIPE) {
		return err
	}
	return nil
}

type cell struct {
	text   string
	colour colour
}

// table aligns rows of cells. The last cell of a row may have several lines.
func (p *printer) table(rows [][]cell) {
	widths := columnWidths(rows)
	for _, row := range rows {
		var line strings.Builder
		indent := 0
		for i, c := range row[:len(row)-1] {
			text := plain.Text(c.text)
			line.WriteString(p.paint(c.colour, text) + strings.Repeat(" ", widths[i]-uniseg.StringWidth(text)+2))
			indent += widths[i] + 2
		}
		last := row[len(row)-1]
		text := strings.ReplaceAll(strings.TrimSpace(plain.Text(last.text)), "\n", "\n"+strings.Repeat(" ", indent))
		fmt.Fprintln(p.out, strings.TrimRight(line.String()+p.paint(last.colour, text), " "))
	}
}

// columnWidths leaves out each row's last cell, which needs no padding.
func columnWidths(rows [][]cell) []int {
	var widths []int
	for _, row := range rows {
		for i, c := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(plain.Text(c.text)))
		}
	}
	return widths
}

// facts collects labelled values for a table, leaving out the empty ones.
type facts [][]cell

func (f *facts) add(label, value string, c colour) {
	if value != "" {
		*f = append(*f, []cell{{label, faint}, {value, c}})
	}
}

func colourOf(w dispatcher.Watch) colour {
	switch {
	case w.Red():
		return red
	case w.Status == dispatcher.Failing, w.Status == dispatcher.Delivering, w.Offline, w.Overdue:
		return yellow
	case w.RetiredReason == dispatcher.Resolved:
		return green
	case w.Status == dispatcher.Retired:
		return faint
	}
	return none
}

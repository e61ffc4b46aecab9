// Apollo-bar is Apollo Bar's agent, with its icon in the menu bar.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"apollobar/app"
	"apollobar/app/tray"
	"apollobar/internal/sender"
	"apollobar/internal/system/home"
	"apollobar/internal/system/version"
)

const usage = `Apollo Bar checks your watches from the menu bar, and tells you once.

Usage:
  apollo-bar [--home FOLDER]
  apollo-bar --version

To add and list watches from a terminal, see apollo-watch --help.
`

func main() {
	sender.Main()
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "apollo-bar:", err)
		// launchd would restart a second agent that left with a failure.
		if !errors.Is(err, app.ErrRunning) {
			os.Exit(2)
		}
	}
}

func run(args []string) error {
	flags := flag.NewFlagSet("apollo-bar", flag.ExitOnError)
	homeFlag := flags.String("home", "", "")
	showVersion := flags.Bool("version", false, "")
	flags.Usage = func() { fmt.Fprint(flags.Output(), usage) }
	// Finder adds a process serial number at the first launch of a download.
	args = slices.DeleteFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-psn_") })
	_ = flags.Parse(args) // it exits on an error
	switch {
	case *showVersion:
		fmt.Println("apollo-bar", version.String())
		return nil
	case flags.NArg() > 0:
		return fmt.Errorf("it takes no command; did you mean `apollo-watch %s`?", flags.Arg(0))
	}
	dir, err := home.Find(*homeFlag)
	if err != nil {
		return err
	}
	ctx, stop := app.UntilSignal()
	defer stop()
	agent, err := app.Start(ctx, dir, os.Stderr)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	if err != nil {
		return err
	}

	noBar := tray.Check()
	if noBar != nil {
		fmt.Fprintf(os.Stderr, "apollo-bar: %v; going on without an icon\n", noBar)
	}
	if errors.Is(noBar, tray.ErrNoDesktop) {
		<-agent.Done()
	} else {
		agent.JoinNotificationCenter()
		agent.Welcome()
		tray.Run(agent, agent.ServeNotifications)
	}
	if err := agent.Stop(); errors.Is(err, app.ErrLost) {
		return err
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "apollo-bar:", err)
	}
	return nil // after a failure, launchd would undo the Quit
}

// Package cli holds the commands of apollo-watch.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"apollobar/app"
	"apollobar/dispatcher"
	"apollobar/internal/cli/foreground"
	"apollobar/internal/client"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/sender"
	"apollobar/internal/system/home"
	"apollobar/internal/system/version"
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

const (
	exitNo      exitCode = 1
	exitFailure exitCode = 2
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// cli is what every command needs.
type cli struct {
	homeFlag string
	dir      home.Dir
	client   *client.Client
	out      *printer
}

// Main runs the command that os.Args names, and exits.
func Main() {
	sender.Main()
	foreground.Main()
	c := &cli{out: newPrinter(os.Stdout, os.Stderr)}
	ctx, stop := app.UntilSignal()
	err := errors.Join(c.refuseInJSON(c.root().ExecuteContextC(ctx)), c.out.flush())
	stop()
	code, quiet := errors.AsType[exitCode](err)
	if err != nil && !quiet {
		c.out.warn("%v", err)
		code = exitFailure
	}
	os.Exit(int(code))
}

// refuseInJSON gives a script its one object even for a slip in the flags, at which their parsing stops.
func (c *cli) refuseInJSON(cmd *cobra.Command, err error) error {
	if _, said := errors.AsType[exitCode](err); err == nil || said || !slices.Contains(os.Args, "--json") {
		return err
	}
	switch report := present.Flags.Refused(err); cmd.Name() {
	case "add":
		added := client.Added{Report: report, Warnings: []string{}, AgentRunning: c.findHome() == nil && c.client.AgentRuns()}
		return cmp.Or(printJSON(c.out, added), error(exitFailure))
	case "import":
		return cmp.Or(printJSON(c.out, client.RefusedImport(report.Error, c.findHome() == nil && c.client.AgentRuns())), error(exitFailure))
	case "run":
		return cmp.Or(printJSON(c.out, report), error(exitFailure))
	}
	return err
}

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "apollo-watch",
		Short: "Ask once, get told once",
		Long: `Apollo Bar checks a standing question, tells you when it resolves, and retires it.

Exit status: 0 for success, 1 for "not yet" or a red icon, 2 for any other failure.`,
		Example: `  apollo-watch add backup --run 'test -f ~/Backups/done' --every 10m
  apollo-watch add tickets --url https://example.com/tour/tickets --exists
  apollo-watch list`,
		Version:           version.String(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return c.findHome() },
	}
	root.SetVersionTemplate("apollo-watch {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVar(&c.homeFlag, "home", "", "the `folder` of Apollo Bar's files (default $"+home.Variable+", else apollo-bar in your config folder)")

	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Watches", c.add(), c.list(), c.show(), c.run(), c.wait(), c.exec(), c.pause(), c.resume(),
		c.actOn(dispatcher.Retire, "Stop a watch and drop its pending messages"),
		c.actOn(dispatcher.Revive, "Arm a retired watch again"),
		c.dismiss(),
		c.actOn(dispatcher.Remove, "Delete a watch from watches.yaml, and forget it"),
		c.prune(), c.importFile(), c.redirect(), c.edit(), c.validate())
	group("The agent", c.status(), c.tick(), c.serve(), c.dashboard(), c.mcp())
	group("Set-up", c.doctor(), c.secret(), c.signIn(), c.signOut(), c.install(), c.uninstall())
	return root
}

func (c *cli) findHome() (err error) {
	c.dir, err = home.Find(c.homeFlag)
	c.client = client.New(c.dir, func() { c.out.warn("waiting for another Apollo Bar process") })
	return err
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no arguments, but got %q; see `%s --help`", cmd.Name(), args[0], cmd.CommandPath())
	}
	return nil
}

func oneID(cmd *cobra.Command, args []string) error {
	cure := ""
	switch flag := cmd.Flag("new-item"); {
	case len(args) == 0:
		return fmt.Errorf("%s needs the id of a watch; see `%s --help`", cmd.Name(), cmd.CommandPath())
	case len(args) == 1:
		return nil
	case flag == nil:
	case flag.Changed && flag.Value.String() == flag.NoOptDefVal:
		cure = "join a phrase to its flag, as in --new-item=v2, and "
	default:
		cure = "put a value with spaces in quotes, give a switch such as --repeat no value, and "
	}
	return fmt.Errorf("%s takes one id, but got %d arguments; %ssee `%s --help`", cmd.Name(), len(args), cure, cmd.CommandPath())
}

func (c *cli) completeID(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	// Completion parses --home only after the hook that normally finds it.
	if len(args) == 0 && c.findHome() == nil {
		for _, w := range c.client.Snapshot(cmd.Context()).Watches {
			if strings.HasPrefix(w.ID, prefix) {
				ids = append(ids, cobra.CompletionWithDesc(w.ID, plain.Line(w.Title, 60)))
			}
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

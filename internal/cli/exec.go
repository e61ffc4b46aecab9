package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"apollobar/app"
	"apollobar/dispatcher"
	"apollobar/internal/cli/foreground"
	"apollobar/internal/files/config"
	"apollobar/internal/files/setting"
	"apollobar/internal/plain"
	"apollobar/internal/present"
)

func (c *cli) exec() *cobra.Command {
	var title string
	var notify []string
	cmd := &cobra.Command{
		Use:   "exec [flags] -- COMMAND [ARGUMENT...]",
		Short: "Run a command as usual, and tell you when it ends",
		Long: `Run a command in the terminal as usual, then tell you its exit code, its time and its last
lines. The message is retried like any other. For a pipeline, use: -- sh -c 'a | b'

Exit status: the command's, or 2 if it was not run because of a flag.`,
		Example:               "  apollo-watch exec -- make release\n  apollo-watch exec --title Backup --notify phone -- rsync -a Photos nas:",
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("exec needs a command, as in `apollo-watch exec -- make release`")
			}
			// A slip must show now, and not hours later to nobody.
			channels, mistake := setting.ParseChannels("notify", notify)
			if mistake != nil {
				return present.Flags.Refusal(mistake)
			}
			if err := c.checkCanTell(cmd.Context(), channels); err != nil {
				return fmt.Errorf("you could not be told, so the command was not run: %w", err)
			}

			started := time.Now().Round(0) // by the wall clock, which counts sleep
			ending, err := foreground.Run(args)
			if err != nil {
				c.out.warn("cannot run %q: %v%s", args[0], err, shellCure(args[0]))
			}
			news := newsOfCommand(title, args, ending, err, time.Since(started))
			c.tell(news, channels)
			ending.PassOnInterrupt()
			if ending.Code == 0 {
				return nil
			}
			return exitCode(ending.Code)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&title, "title", "", "what the message calls it (default: the command)")
	cmd.Flags().StringSliceVar(&notify, "notify", nil, "the `channels` to tell, separated by commas (default: notify in config.yaml)")
	return cmd
}

func (c *cli) checkCanTell(ctx context.Context, channels []string) error {
	if s := c.client.Snapshot(ctx); s.Halted() {
		return untrustworthy(s)
	}
	settings, err := config.LoadOrDefault(c.dir.Config())
	if err != nil {
		return err
	}
	if len(channels) == 0 {
		if channels = settings.Notify; len(channels) == 0 {
			return errors.Join(settings.Problems...)
		}
	}
	for _, name := range channels {
		if _, err := settings.Channel(name); err != nil {
			return err
		}
	}
	return nil
}

const shellSigns = " \n|&;<>"

func shellCure(program string) string {
	if !strings.ContainsAny(program, shellSigns+"=") {
		return ""
	}
	return "; give a shell's line to a shell, as in -- sh -c 'a | b'"
}

// commandLine puts back the quotes that show where an argument ends.
func commandLine(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg; strings.ContainsAny(arg, shellSigns) {
			words[i] = "'" + arg + "'"
		}
	}
	return strings.Join(words, " ")
}

func newsOfCommand(title string, args []string, ending foreground.Ending, notStarted error, took time.Duration) dispatcher.News {
	line := plain.Redact(plain.Text(commandLine(args)))
	verdict, how := "Failed", fmt.Sprintf("exited with %d after %s", ending.Code, took.Round(time.Second))
	switch {
	case notStarted != nil:
		how = "could not be run: " + notStarted.Error()
	case ending.Signal != 0:
		verdict, how = "Stopped", fmt.Sprintf("was ended by a signal (%v, exit code %d) after %s", ending.Signal, ending.Code, took.Round(time.Second))
	case ending.Code == 0:
		verdict = "Done"
	}
	return dispatcher.News{
		Title: verdict + ": " + plain.Line(cmp.Or(strings.TrimSpace(title), line), 100),
		Body:  strings.TrimSpace(fmt.Sprintf("%s %s.\n%s", plain.Line(line, 200), how, ending.LastLines)),
	}
}

// tell only warns of trouble, since the exit code is the command's.
func (c *cli) tell(news dispatcher.News, channels []string) {
	ctx, stop := app.UntilInterrupt() // anew, since a Ctrl-C may be the very thing to tell of
	defer stop()
	told, err := c.client.Tell(ctx, news, channels)
	if err != nil {
		c.out.warn("you may not be told that it ended: %v", err)
		return
	}
	for _, p := range told.Missed {
		c.out.warn("you may not have been told on %s, which is not tried again: %s", p.Channel, p.Error)
	}
	switch {
	case told.Unrecorded == nil:
	case len(told.Missed)+len(told.Pending) == 0:
		c.out.warn("the message was sent, but could not be recorded: %v", told.Unrecorded)
	default:
		c.out.warn("the message could not be recorded: %v", told.Unrecorded)
	}
	if c.warnOfPending(told.Pending); len(told.Pending) > 0 {
		c.out.warn("the message is kept, for the agent or the next `apollo-watch tick` to try again")
	}
}

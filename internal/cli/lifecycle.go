package cli

import (
	"time"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/present"
)

// actOn builds a command that asks for one action on one watch, and reports it.
func (c *cli) actOn(action dispatcher.Action, short string) *cobra.Command {
	return &cobra.Command{
		Use:               string(action) + " ID",
		Short:             short,
		Example:           "  apollo-watch " + string(action) + " tickets",
		Args:              oneID,
		ValidArgsFunction: c.completeID,
		RunE: func(cmd *cobra.Command, args []string) error {
			reply, err := c.client.Do(cmd.Context(), dispatcher.Request{Action: action, ID: args[0]})
			if err != nil {
				return err
			}
			c.out.say("%s", present.Commands.Done(action, args[0], reply))
			if action == dispatcher.Revive && !reply.Unchanged {
				c.remindOfAgent()
			}
			return nil
		},
	}
}

func (c *cli) dismiss() *cobra.Command {
	var faults, all bool
	cmd := c.actOn(dispatcher.Dismiss, "Mark a watch's news as seen, and stop trying to deliver it")
	cmd.Use, cmd.Example = "dismiss (ID | --all | --faults)", cmd.Example+"\n  apollo-watch dismiss --all\n  apollo-watch dismiss --faults"
	cmd.Flags().BoolVar(&faults, "faults", false, "dismiss the faults that need no cure, and any stuck message of exec")
	cmd.Flags().BoolVar(&all, "all", false, "mark all delivered news as seen, and give up on no message")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if faults || all {
			return noArguments(cmd, args)
		}
		return oneID(cmd, args)
	}
	dismissNews := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !faults && !all {
			return dismissNews(cmd, args)
		}
		if all {
			reply, err := c.client.Do(cmd.Context(), dispatcher.Request{Action: dispatcher.MarkAllRead})
			if err != nil {
				return err
			}
			if c.out.say("%s", present.MarkedAllRead(reply)); !faults {
				return nil
			}
		}
		for _, fault := range c.client.Snapshot(cmd.Context()).Faults {
			// A watch's news is dropped only by its name.
			if !fault.Dismissible || fault.Problem != nil && fault.Problem.Class == dispatcher.DeletedWatch {
				continue
			}
			if _, err := c.client.Do(cmd.Context(), dispatcher.Request{Action: dispatcher.DismissFaults, Key: fault.Key}); err != nil {
				return err
			}
			c.out.sayIn(faint, "%s", present.Commands.Trouble(fault.Text, fault.Problem).Cause)
		}
		c.out.say("Dismissed the faults that need no cure.")
		c.warnOfFaults(c.client.Snapshot(cmd.Context()).Faults)
		return nil
	}
	return cmd
}

func (c *cli) prune() *cobra.Command {
	var olderThan span
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Remove the retired watches whose news has been read",
		Example: "  apollo-watch prune --dry-run\n  apollo-watch prune --older-than 30d",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			reply, err := c.client.Do(cmd.Context(), dispatcher.Request{Action: dispatcher.Prune, OlderThan: olderThan.Truncate(time.Millisecond), DryRun: dryRun})
			if err != nil {
				return err
			}
			for _, id := range reply.Changed {
				if dryRun {
					c.out.say("Would remove %s.", id)
				} else {
					c.out.say("%s", present.Commands.Done(dispatcher.Remove, id, reply))
				}
			}
			if len(reply.Changed) == 0 {
				c.out.say("There is nothing to remove.")
			}
			if len(reply.Kept) > 0 {
				c.out.say("Kept %s with unread, undelivered or lost news; see `apollo-watch dismiss --help`.", present.Count(len(reply.Kept), "watch", "watches"))
			}
			return nil
		},
	}
	cmd.Flags().Var(&olderThan, "older-than", "only those that retired at least this long ago, such as 30d")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list them, but remove nothing")
	return cmd
}

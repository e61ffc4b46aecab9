package cli

import (
	"github.com/spf13/cobra"

	"apollobar/dispatcher"
)

// actOn builds a command that asks for one action on one watch, and reports it.
func (c *cli) actOn(action dispatcher.Action, short string, report func(id string, reply dispatcher.Reply)) *cobra.Command {
	return &cobra.Command{
		Use:               string(action) + " ID",
		Short:             short,
		Example:           "  apollo-watch " + string(action) + " tickets",
		Args:              oneID,
		ValidArgsFunction: c.completeID,
		RunE: func(cmd *cobra.Command, args []string) error {
			reply, err := c.client.Do(cmd.Context(), dispatcher.Request{Action: action, ID: args[0]})
			if err == nil {
				report(args[0], reply)
			}
			return err
		},
	}
}

func (c *cli) retire() *cobra.Command {
	return c.actOn(dispatcher.Retire, "Stop a watch and drop its pending messages", func(id string, reply dispatcher.Reply) {
		if reply.Unchanged {
			c.out.say("%s was already retired.", id)
			return
		}
		c.out.say("Retired %s. To undo: apollo-watch revive %[1]s", id)
	})
}

func (c *cli) revive() *cobra.Command {
	return c.actOn(dispatcher.Revive, "Arm a retired watch again", func(id string, reply dispatcher.Reply) {
		if reply.Unchanged {
			c.out.say("%s is not retired, so nothing changed.", id)
			return
		}
		c.out.say("Revived %s. If it is still true, or past its `until`, you will be told again.", id)
		c.remindOfAgent()
	})
}

func (c *cli) remove() *cobra.Command {
	return c.actOn(dispatcher.Remove, "Delete a watch from watches.yaml, and forget it", func(id string, _ dispatcher.Reply) {
		c.out.say("Removed %s.", id)
	})
}

func (c *cli) dismiss() *cobra.Command {
	var faults bool
	cmd := c.actOn(dispatcher.Dismiss, "Mark a watch's news as seen, and stop trying to deliver it", func(id string, reply dispatcher.Reply) {
		if reply.Unchanged {
			c.out.say("%s has no news to dismiss.", id)
			return
		}
		c.out.say("Dismissed the news of %s.", id)
	})
	cmd.Use, cmd.Example = "dismiss (ID | --faults)", cmd.Example+"\n  apollo-watch dismiss --faults"
	cmd.Flags().BoolVar(&faults, "faults", false, "dismiss the notice that the state was restored from its mirror")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if faults {
			return noArguments(cmd, args)
		}
		return oneID(cmd, args)
	}
	dismissNews := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !faults {
			return dismissNews(cmd, args)
		}
		if _, err := c.client.Do(cmd.Context(), dispatcher.Request{Action: dispatcher.DismissFaults, Key: dispatcher.RestoredFault}); err != nil {
			return err
		}
		c.out.say("Dismissed the faults that need no cure.")
		c.warnOfFaults(c.client.Snapshot(cmd.Context()).Faults)
		return nil
	}
	return cmd
}

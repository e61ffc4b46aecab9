package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/present"
)

func (c *cli) pause() *cobra.Command {
	var until string
	cmd := c.oneOrAll(dispatcher.Pause, dispatcher.PauseAll, &until)
	cmd.Short = "Stop checking a watch, or all of them, for a while"
	cmd.Long = `Make no scheduled check of a watch, or of any, until a time or until it is resumed.
What changes meanwhile is told afterwards. News that was found is still delivered, and run still checks.`
	cmd.Example = "  apollo-watch pause tickets --until 'friday 9am'\n  apollo-watch pause --all --until 1h"
	cmd.Flags().Lookup("all").Usage = "every watch, and any that is added meanwhile"
	cmd.Flags().StringVar(&until, "until", "", "`when` to resume, such as 2h, tomorrow or 2027-03-14 (default: when told to)")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("until") && until == "" {
			return errors.New("--until is empty; give a time such as 2h, or leave it out to pause until resumed")
		}
		return nil
	}
	return cmd
}

func (c *cli) resume() *cobra.Command {
	cmd := c.oneOrAll(dispatcher.Resume, dispatcher.ResumeAll, new(string))
	cmd.Short = "Check a paused watch again, or all of them"
	cmd.Long = "Check a paused watch again, even during a pause of all, which then goes on for the others."
	cmd.Example = "  apollo-watch resume tickets\n  apollo-watch resume --all"
	cmd.Flags().Lookup("all").Usage = "end the pause of all or, if there is none, each watch's own"
	return cmd
}

// oneOrAll builds a command that asks for one action with an id, and for another with --all.
func (c *cli) oneOrAll(ofOne, ofAll dispatcher.Action, until *string) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:               string(ofOne) + " (ID | --all)",
		ValidArgsFunction: c.completeID,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case all && len(args) == 0:
				return nil
			case all || len(args) == 0:
				return fmt.Errorf("%s takes either the id of a watch or --all; see `%s --help`", cmd.Name(), cmd.CommandPath())
			}
			return oneID(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			req := dispatcher.Request{Action: ofAll, Until: *until}
			if !all {
				req.Action, req.ID = ofOne, args[0]
			}
			reply, err := c.client.Do(cmd.Context(), req)
			if err != nil {
				return err
			}
			c.out.say("%s", present.Commands.Pausing(req.Action, req.ID, reply, time.Now()))
			if ofOne == dispatcher.Resume && !reply.Unchanged {
				c.remindOfAgent()
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "")
	return cmd
}

package cli

import (
	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/present"
)

func (c *cli) prune() *cobra.Command {
	var olderThan span
	var dryRun bool
	cmd := &cobra.Command{
		Use:     "prune",
		Short:   "Remove the retired watches whose news has been read",
		Example: "  apollo-watch prune --dry-run\n  apollo-watch prune --older-than 30d",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s := c.client.Snapshot(cmd.Context())
			if err := untrustworthy(s); err != nil {
				return err
			}
			pruned, kept := 0, 0
			for _, w := range s.Watches {
				switch {
				case w.Status != dispatcher.Retired, olderThan.Duration > 1 && (w.RetiredAt == nil || s.Now.Sub(*w.RetiredAt) < olderThan.Duration):
				case w.Unread || len(w.Pending) > 0:
					kept++
				case dryRun:
					c.out.say("Would remove %s.", w.ID)
					pruned++
				default:
					reply, err := c.client.Do(cmd.Context(), dispatcher.Request{Action: dispatcher.Remove, ID: w.ID})
					if err != nil {
						return err
					}
					c.out.say("%s", present.Commands.Done(dispatcher.Remove, w.ID, reply))
					pruned++
				}
			}
			if pruned == 0 {
				c.out.say("There is nothing to remove.")
			}
			if kept > 0 {
				c.out.say("Kept %s with unread or undelivered news; see `apollo-watch dismiss --help`.", present.Count(kept, "watch", "watches"))
			}
			return nil
		},
	}
	cmd.Flags().Var(&olderThan, "older-than", "only those that retired at least this long ago, such as 30d")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list them, but remove nothing")
	return cmd
}

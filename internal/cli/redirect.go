package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/present"
)

func (c *cli) redirect() *cobra.Command {
	var renamed bool
	cmd := &cobra.Command{
		Use:     "redirect FROM TO",
		Short:   "Move the messages that wait for one channel to another",
		Example: "  apollo-watch redirect mail phone\n  apollo-watch redirect phone iphone --renamed",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("redirect needs the names of two channels, as in `apollo-watch redirect mail phone`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			req := dispatcher.Request{Action: dispatcher.Redirect, Channel: strings.ToLower(args[0]), To: strings.ToLower(args[1])}
			if renamed {
				req.Action = dispatcher.RenameChannel
			}
			reply, err := c.client.Do(cmd.Context(), req)
			if err != nil {
				return err
			}
			if reply.Moved == 0 {
				c.out.say("No message waits for %s.", req.Channel)
			} else {
				c.out.say("Moved %s to %s.", present.Count(reply.Moved, "message", "messages"), req.To)
			}
			if renamed {
				c.out.say("Changed the name in %s.", present.Count(len(reply.Changed), "watch", "watches"))
			}
			for _, id := range reply.Kept {
				c.out.warn("%s is invalid, so it still names %s; change that as you mend it", id, req.Channel)
			}
			c.warnOfPending(reply.Pending)
			return nil
		},
	}
	cmd.Flags().BoolVar(&renamed, "renamed", false, "you renamed it in config.yaml: also change each watch that names it")
	return cmd
}

// warnOfPending has a line for each channel that has yet to take a message.
func (c *cli) warnOfPending(pending []dispatcher.Pending) {
	warned := map[string]bool{}
	for _, p := range pending {
		if !warned[p.Channel] {
			c.out.warn("not delivered yet on %s: %s", p.Channel, cmp.Or(p.Error, "it waits for its turn"))
		}
		warned[p.Channel] = true
	}
}

package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/check"
	"apollobar/internal/present"
	"apollobar/notifiers"
)

func (c *cli) run() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "run ID",
		Short: "Check a watch now, or retry its delivery",
		Long: `Check a watch now, or retry its delivery, through the agent if one is running.

Exit status: 0 resolved and delivered (now or earlier), 1 not yet, 2 anything else.`,
		Example:           "  apollo-watch run tickets\n  apollo-watch run tickets --dry-run",
		Args:              oneID,
		ValidArgsFunction: c.completeID,
		RunE: func(cmd *cobra.Command, args []string) error {
			if dryRun {
				return c.tryWatch(cmd.Context(), args[0])
			}
			return c.runWatch(cmd.Context(), args[0])
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what it sees and why, but send and remember nothing")
	return cmd
}

func (c *cli) tryWatch(ctx context.Context, id string) error {
	reply, err := c.client.Do(ctx, dispatcher.Request{Action: dispatcher.Try, ID: id})
	if err != nil {
		return err
	}
	if failure := reply.Check.Failure; failure != nil {
		return checkFailed(id, failure.Text)
	}
	c.printCheck(*reply.Check)
	if !reply.Check.Met {
		return exitNo
	}
	c.out.say("Nothing was sent.")
	return nil
}

func checkFailed(id, cause string) error { return fmt.Errorf("cannot check %s: %s", id, cause) }

func (c *cli) runWatch(ctx context.Context, id string) error {
	reply, err := c.client.Do(ctx, dispatcher.Request{Action: dispatcher.Run, ID: id})
	if err != nil {
		return err
	}
	w := reply.Watch
	switch {
	case w == nil:
		return fmt.Errorf("%s was removed meanwhile", id)
	case w.Status == dispatcher.Invalid:
		return checkFailed(id, w.LastError)
	case reply.Check != nil && reply.Check.Failure != nil:
		return checkFailed(id, reply.Check.Failure.Text)
	case reply.Check != nil:
		c.printCheck(*reply.Check)
	}
	if err := undelivered(*w); err != nil {
		return err
	}

	switch {
	case w.RetiredReason == dispatcher.Expired && (reply.Check == nil || !reply.Check.Met):
		return fmt.Errorf("%s has expired; to go on watching, move its `until` with `apollo-watch edit`", id)
	case w.RetiredReason == dispatcher.Manual:
		return fmt.Errorf("%s is retired; arm it again with `apollo-watch revive %[1]s`", id)
	case reply.Check != nil && !reply.Check.Met:
		return exitNo
	case reply.Unchanged:
		c.out.say("%s resolved %s and is retired. Nothing was sent again.", id, present.Ago(*w.RetiredAt, time.Now()))
	case w.Status == dispatcher.Retired:
		c.out.say("Delivered. %s is retired.", id)
	default:
		c.out.say("You have been told. %s goes on watching.", id)
	}
	return nil
}

func undelivered(w dispatcher.Watch) error {
	var reasons []string
	for _, p := range w.Pending {
		if p.Kind != notifiers.Alert {
			reasons = append(reasons, pendingText(w.ID, p, time.Now()))
		}
	}
	switch {
	case len(reasons) > 0:
		return fmt.Errorf("%s is not delivered yet. %s", w.ID, strings.Join(reasons, "\n"))
	case w.Status == dispatcher.Delivering:
		return fmt.Errorf("the news of %s waits until config.yaml is mended; see `apollo-watch validate`", w.ID)
	}
	return nil
}

// pendingText adds the commands that stand for the menu's Run Now and Dismiss.
func pendingText(id string, p dispatcher.Pending, now time.Time) string {
	text := present.Pending(p, now)
	if p.NextAttempt == nil && !p.Sending && p.Kind != notifiers.Alert {
		text += fmt.Sprintf(" From here, those are `apollo-watch run %s` and `apollo-watch dismiss %[1]s`.", id)
	}
	return text
}

// printCheck shows what was seen and why it does or does not resolve.
func (c *cli) printCheck(result check.Result) {
	var f facts
	f.add("Saw", result.Seen, none)
	switch {
	case result.Failure != nil:
		f.add("Error", result.Failure.Text, red)
	case result.Met:
		f.add("Verdict", "resolved: "+result.Why, green)
		if result.Evidence != result.Seen && result.Evidence != result.Why {
			f.add("Evidence", result.Evidence, none)
		}
	default:
		f.add("Verdict", "not yet: "+result.Why, none)
	}
	c.out.table(f)
}

func (c *cli) tick() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "tick",
		Short: "Check and send what is due, then exit",
		Long: `Make one pass, sends included, then exit: for cron or any other scheduler.
It exits 0 even if watches failed, and away from a terminal prints only faults.`,
		Example: "  apollo-watch tick\n  apollo-watch tick --all",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			req := dispatcher.Request{Action: dispatcher.Tick}
			if all {
				req.Action = dispatcher.TickAll
			}
			reply, err := c.client.Do(cmd.Context(), req)
			if err != nil {
				return err
			}
			if c.out.width > 0 {
				c.out.say("Checked %s: %s.", present.Count(reply.Checked, "watch", "watches"), present.Summary(c.client.Snapshot(cmd.Context())))
			}
			c.warnOfFaults(reply.Faults)
			if slices.ContainsFunc(reply.Faults, func(f dispatcher.Fault) bool { return f.Key == dispatcher.WatchesFault }) {
				return exitFailure
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "ignore intervals and back-off, but not a watch's after date")
	return cmd
}

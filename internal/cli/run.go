package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/present"
)

func (c *cli) run() *cobra.Command {
	var dryRun, asJSON bool
	cmd := &cobra.Command{
		Use:   "run ID",
		Short: "Check a watch now, or retry its delivery",
		Long: `Check a watch now, or retry its delivery, through the agent if one is running.

Exit status: 0 resolved and delivered (now or earlier), 1 not yet, 2 anything else.`,
		Example:           "  apollo-watch run tickets\n  apollo-watch run tickets --dry-run --json",
		Args:              oneID,
		ValidArgsFunction: c.completeID,
		RunE: func(cmd *cobra.Command, args []string) error {
			report := c.client.Run(cmd.Context(), args[0], dryRun, present.Commands)
			switch {
			case asJSON:
				return cmp.Or(printJSON(c.out, report), exitFor(report))
			case report.Verdict == present.Refused:
				return report.Error
			case report.Verdict == present.Failed && !report.Unsure:
				return fmt.Errorf("cannot check %s: %w", args[0], report.Error)
			}
			c.printCheck(report)
			if report.Error != nil {
				return errors.New(report.Summary + " " + present.Sentence(report.Error.Error()))
			}
			if report.Verdict == present.Resolved {
				c.out.say("%s", report.Summary)
			}
			return exitFor(report)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what it sees and why, but send and remember nothing")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one object")
	return cmd
}

func exitFor(report present.Report) error {
	switch report.Verdict {
	case present.Resolved:
		return nil
	case present.NotYet:
		return exitNo
	}
	return exitFailure
}

// printCheck shows what was seen and why it does or does not resolve.
func (c *cli) printCheck(r present.Report) {
	var f facts
	f.add("Found", present.Found(r.Found), none)
	f.add("Items", present.Items(r.Found), none)
	f.add("Saw", r.Seen, none)
	f.add("Variants", present.Variants(r.Found), none)
	switch {
	case r.Unsure:
		f.add("Unsure", r.Error.Cause, yellow)
	case r.Verdict == present.Failed:
		f.add("Error", r.Error.Error(), red)
	case r.Met:
		f.add("Verdict", "resolved: "+r.Why, green)
		if r.Evidence != r.Seen && r.Evidence != r.Why {
			f.add("Evidence", r.Evidence, none)
		}
	case r.Why != "":
		f.add("Verdict", "not yet: "+r.Why, none)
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
	cmd.Flags().BoolVar(&all, "all", false, "ignore intervals and back-off, but not a pause or a watch's after date")
	return cmd
}

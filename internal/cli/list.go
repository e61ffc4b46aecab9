package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/present"
)

func (c *cli) list() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the watches, those needing attention first",
		Example: "  apollo-watch list\n  apollo-watch list --json | jq -r '.[] | select(.alert_pending).id'",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s := c.client.Snapshot(cmd.Context())
			if err := untrustworthy(s); err != nil {
				return err
			}
			defer c.warnOfFaults(s.Faults)
			if asJSON {
				return printJSON(c.out, s.Watches)
			}
			c.printList(s)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print an array of objects")
	return cmd
}

// untrustworthy returns the fault that would make a list of watches a lie.
func untrustworthy(s dispatcher.Snapshot) error {
	for _, fault := range s.Faults {
		if fault.Key == dispatcher.StateFault || fault.Key == dispatcher.WatchesFault && len(s.Watches) == 0 {
			return errors.New(fault.Text)
		}
	}
	return nil
}

func (c *cli) warnOfFaults(faults []dispatcher.Fault) {
	for _, fault := range faults {
		c.out.warn("fault: %s", fault.Text)
	}
}

func (c *cli) printList(s dispatcher.Snapshot) {
	if len(s.Watches) == 0 {
		c.out.say(`No watches yet. Add one:

  apollo-watch add backup --run 'test -f ~/Backups/done'
  apollo-watch add tickets --url https://example.com/tour/tickets --exists

Or write them with ` + "`apollo-watch edit`.")
		return
	}
	rows := [][]cell{{{"ID", faint}, {"STATUS", faint}, {"CHECKED", faint}, {"NEXT", faint}, {"LATEST", faint}}}
	for _, w := range s.Watches {
		checked, next := "never", "-"
		if w.LastChecked != nil {
			checked = present.Ago(*w.LastChecked, s.Now)
		}
		if w.NextDue != nil {
			next = present.In(*w.NextDue, s.Now)
		}
		rows = append(rows, []cell{{w.ID, bold}, {present.Status(w), colourOf(w)}, {checked, none}, {next, none}, {present.Latest(w, s.Now), none}})
	}
	room := 200
	if c.out.width > 0 {
		room = c.out.width
		for _, width := range columnWidths(rows) {
			room -= width + 2
		}
	}
	for i, w := range s.Watches {
		// An error is never cut, because its cure comes last.
		if note := &rows[i+1][4]; !w.NeedsAttention() {
			note.text = plain.Line(note.text, max(room, 20))
		}
	}
	c.out.table(rows)
	if slices.ContainsFunc(s.Watches, func(w dispatcher.Watch) bool { return w.Status != dispatcher.Retired }) {
		c.remindOfAgent()
	}
}

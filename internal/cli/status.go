package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/client/lease"
	"apollobar/internal/present"
)

// statusReport is the JSON of `status`.
type statusReport struct {
	AgentRunning bool       `json:"agent_running"`
	Red          bool       `json:"red"`
	LastCheck    *time.Time `json:"last_check"`
	// Gap is null unless checks were missed lately.
	Gap    *dispatcher.Gap `json:"gap"`
	Faults []string        `json:"faults"`
	// NeedsAttention and Unread hold ids.
	NeedsAttention []string `json:"needs_attention"`
	Unread         []string `json:"unread"`
	Home           string   `json:"home"`
	// Pausing is the pause of all.
	dispatcher.Pausing
}

func (c *cli) status() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Say whether an agent runs and all is well; exit 1 if the icon would be red",
		Example: "  apollo-watch status\n  apollo-watch status --json",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s := c.client.Snapshot(cmd.Context())
			if !asJSON {
				c.printStatus(s)
			} else if err := printJSON(c.out, c.statusReport(s)); err != nil {
				return err
			}
			if s.Red() {
				return exitNo
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one object")
	return cmd
}

func (c *cli) statusReport(s dispatcher.Snapshot) statusReport {
	report := statusReport{
		AgentRunning: c.client.AgentRuns(), Red: s.Red(), LastCheck: s.LastCheck, Gap: s.Gap, Home: string(c.dir), Pausing: s.Pausing,
		Faults: []string{}, NeedsAttention: []string{}, Unread: []string{},
	}
	for _, fault := range s.Faults {
		report.Faults = append(report.Faults, fault.Text)
	}
	for _, w := range s.Watches {
		if w.NeedsAttention() {
			report.NeedsAttention = append(report.NeedsAttention, w.ID)
		}
		if w.Unread {
			report.Unread = append(report.Unread, w.ID)
		}
	}
	return report
}

func (c *cli) printStatus(s dispatcher.Snapshot) {
	const mostNamed = 10
	var f facts
	if pid, running := lease.Holder(c.dir); running {
		f.add("Agent", fmt.Sprintf("running (pid %d)", pid), green)
	} else {
		f.add("Agent", "not running; start Apollo Bar, or run `apollo-watch serve`", yellow)
	}
	if untrustworthy(s) == nil {
		f.add("Watches", present.Summary(s), none)
	}
	if s.Paused {
		f.add("Paused", present.AllPaused(s)+"; to end that, run "+present.Commands.Action(dispatcher.ResumeAll, ""), yellow)
	}
	if s.LastCheck == nil {
		f.add("Last check", "none", none)
	} else {
		f.add("Last check", present.Ago(*s.LastCheck, s.Now), none)
	}
	if s.Gap != nil {
		f.add("Gap", present.Gap(*s.Gap, s.Now), yellow)
	}
	for _, fault := range s.Faults {
		f.add("Fault", fault.Text, red)
	}
	for _, w := range s.Watches[:min(len(s.Watches), mostNamed)] {
		if w.NeedsAttention() {
			f.add("Attention", w.ID+": "+present.Latest(w, s.Now), colourOf(w))
		}
	}
	f.add("Files", string(c.dir), none)
	c.out.table(f)
}

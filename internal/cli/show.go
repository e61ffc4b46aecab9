package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/plain"
	"apollobar/internal/present"
)

func (c *cli) show() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "show ID",
		Short:             "Show one watch, with what it last saw, its events and its markers",
		Example:           "  apollo-watch show tickets\n  apollo-watch show tickets --json",
		Args:              oneID,
		ValidArgsFunction: c.completeID,
		RunE: func(cmd *cobra.Command, args []string) error {
			detail, err := c.client.Detail(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(c.out, detail)
			}
			c.printDetail(detail, time.Now())
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one object")
	return cmd
}

func (c *cli) printDetail(d dispatcher.Detail, now time.Time) {
	c.out.sayIn(bold, "%s", plain.Line(d.Title, 200))
	var f facts
	f.add("Status", present.Status(d.Watch), colourOf(d.Watch))
	f.add("Paused", present.Until(d.Pausing, now), yellow)
	f.add("Error", d.LastError, colourOf(d.Watch))
	if d.ConsecutiveErrors > 0 {
		f.add("Errors", fmt.Sprintf("%d in a row", d.ConsecutiveErrors), none)
	}
	for _, delay := range present.Commands.Delays(d.Watch, now) {
		f.add("Pending", delay, colourOf(d.Watch))
	}
	f.add("Waits until", d.Question, none)
	f.add("Last saw", d.Seen, none)
	f.add("Verdict", d.Why, none)
	f.add("Model", present.ModelCalls(d.ModelCalls), none)
	if d.LastChecked != nil {
		f.add("Checked", present.Ago(*d.LastChecked, now)+", at "+present.Clock(*d.LastChecked, now), none)
	}
	if d.NextDue != nil {
		f.add("Next check", present.In(*d.NextDue, now), none)
	}
	if d.News != nil {
		f.add("News", "seen at "+present.Clock(d.News.ObservedAt, now)+"\n"+cmp.Or(d.WholeNews[d.News.Key], d.News.Body)+"\n"+d.News.Link, none)
	}
	if p := d.PassedOver; p != nil {
		f.add("Passed over", "at "+present.Clock(p.At, now)+", as no change of content; select: body would count it\n"+p.Diff, none)
	}
	c.out.table(f)

	var earlier, definition, markers, events [][]cell
	for i, n := range d.EarlierNews {
		if isUnread := len(d.EarlierNews)-i < d.UnreadCount; isUnread {
			n.Body = cmp.Or(d.WholeNews[n.Key], n.Body)
		}
		earlier = append(earlier, []cell{{"  " + present.Clock(n.ObservedAt, now), faint}, {n.Body, none}})
	}
	for _, field := range d.Definition {
		definition = append(definition, []cell{{"  " + field.Key, faint}, {field.Text, none}})
	}
	for _, m := range d.Markers {
		markers = append(markers, []cell{
			{"  " + present.Clock(m.At, now), faint}, {m.Channel, none}, {fmt.Sprintf("%s message sent, rc %d, %s", m.Kind, m.RC, m.Proof), none},
		})
	}
	for _, e := range d.Events {
		events = append(events, []cell{{"  " + present.Clock(e.At, now), faint}, {e.Kind, none}, {e.Text, none}})
	}
	c.section("Earlier news", earlier)
	c.section(fmt.Sprintf("Definition (watches.yaml, line %d)", d.Line), definition)
	c.section("Markers", markers)
	c.section("Events", events)
}

func (c *cli) section(title string, rows [][]cell) {
	if len(rows) > 0 {
		c.out.say("")
		c.out.sayIn(bold, "%s", title)
		c.out.table(rows)
	}
}

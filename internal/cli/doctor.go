package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/cli/doctor"
	"apollobar/internal/files/config"
	"apollobar/internal/mac/launchd"
	"apollobar/internal/mac/notifycenter"
	"apollobar/internal/model"
	"apollobar/internal/plain"
	"apollobar/internal/present"
	"apollobar/internal/system/home"
	"apollobar/notifiers"
)

func (c *cli) doctor() *cobra.Command {
	var channel string
	var exam bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Examine the set-up and name each cure, or test a channel or the model",
		Long: `Examine the files, the agent, its permissions and each channel, and name each cure.
Exit 2 if a line is marked bad, a test message was not sent, or the model got a case wrong.`,
		Example: "  apollo-watch doctor\n  apollo-watch doctor --send native\n  apollo-watch doctor --model",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("send") {
				return c.sendTest(cmd.Context(), channel)
			}
			if exam {
				return c.examineModel(cmd.Context())
			}
			return c.examine(cmd.Context())
		},
	}
	cmd.Flags().StringVar(&channel, "send", "", "send a test message on this `channel`, through the agent if one runs")
	cmd.Flags().BoolVar(&exam, "model", false, "put a built-in exam to your model, and print its score")
	cmd.MarkFlagsMutuallyExclusive("send", "model")
	return cmd
}

func (c *cli) examine(ctx context.Context) error {
	notifycenter.EnterBundle()
	// Channels find the folder as a sender process does.
	if err := os.Setenv(home.Variable, string(c.dir)); err != nil {
		return err
	}
	colours := map[doctor.Level]colour{doctor.OK: green, doctor.Note: yellow, doctor.Bad: red}
	var rows [][]cell
	bad := 0
	for _, line := range doctor.Examine(ctx, c.dir, c.client.Snapshot(ctx)) {
		rows = append(rows, []cell{{line.Level.String(), colours[line.Level]}, {line.Subject, bold}, {line.Text, none}})
		if line.Level == doctor.Bad {
			bad++
		}
	}
	c.out.table(rows)
	if bad > 0 {
		return fmt.Errorf("%s; see what is marked bad", present.Count(bad, "problem", "problems"))
	}
	return nil
}

func (c *cli) sendTest(ctx context.Context, name string) error {
	settings, err := config.LoadOrDefault(c.dir.Config())
	if err != nil {
		return err
	}
	channel, err := settings.Channel(name)
	if err != nil {
		return err
	}
	switch {
	case c.client.AgentRuns():
		c.out.say("Sending a test message on %s, through the agent.", channel.Name)
	case launchd.Supported():
		c.out.say("Sending a test message on %s. No agent is running, so permission prompts will go to the terminal, and will not cover Apollo Bar; start it and send again.", channel.Name)
	default:
		c.out.say("Sending a test message on %s. No agent is running, so it has the terminal's environment and permissions.", channel.Name)
	}
	// Before the send, which may wait on one of the prompts that this explains.
	c.out.say("%s", notifiers.WhatToExpect(channel.Notifier))
	if err := c.out.flush(); err != nil {
		return err
	}

	reply, err := c.client.Do(ctx, dispatcher.Request{Action: dispatcher.SendTest, Channel: channel.Name})
	if err != nil {
		return err
	}
	result := reply.Send
	rc := fmt.Sprint("rc ", result.RC)
	if result.RC == notifiers.NoRC {
		rc = "no rc"
	}
	if result.Outcome != notifiers.Sent {
		c.out.sayIn(red, "%s: %s, %s", channel.Name, result.Outcome, rc)
		return errors.New(result.Error)
	}
	c.out.sayIn(green, "%s: %s, %s, %s", channel.Name, result.Outcome, rc, result.Proof)
	return nil
}

func (c *cli) examineModel(ctx context.Context) error {
	file, err := config.LoadOrDefault(c.dir.Config())
	if err != nil {
		return err
	}
	settings, err := file.Model()
	if err != nil {
		return err
	}
	total, done := len(model.Cases()), 0
	c.out.say("Putting %d short cases to %s. Its calls count towards calls_per_day.", total, settings.Destination())
	if err := c.out.flush(); err != nil {
		return err
	}
	report, err := model.New(settings, c.dir).Exam(ctx, func(marked model.Marked) {
		done++
		c.showMarked(done, marked)
		_ = c.out.flush() // the last flush reports it
	})
	if len(report.Marked) > 0 {
		c.showScore(report)
	}
	if wrong := total - len(report.With(model.Right)); err == nil && wrong > 0 {
		return fmt.Errorf("the model did not get %s right", present.Count(wrong, "case", "cases"))
	}
	return err
}

// showMarked prints every case as it ends, since a local model can take minutes over them all.
func (c *cli) showMarked(number int, m model.Marked) {
	mark := map[model.Mark]cell{
		model.Right: {"right", green}, model.FalseYes: {"false yes", red}, model.Missed: {"missed", yellow}, model.Failed: {"error", yellow},
	}[m.Mark]
	c.out.sayIn(mark.colour, "%2d  %-9s  %s: %s", number, mark.text, m.Kind, m.Question)
	if m.Mark != model.Right {
		c.out.say("%15stext:  %s", "", plain.Line(m.Text, 200))
		c.out.say("%15sgot:   %s", "", m.Said)
	}
}

func (c *cli) showScore(r model.Report) {
	c.out.say("")
	c.out.sayIn(bold, "Score: %d of %d right, in %s.", len(r.With(model.Right)), len(r.Marked), present.Count(r.Calls, "call", "calls"))
	c.out.say("%2d false yes, which would retire a watch too soon", len(r.With(model.FalseYes)))
	c.out.say("%2d missed, which would keep news from you", len(r.With(model.Missed)))
	c.out.say("%2d in error, which would turn a watch red", len(r.With(model.Failed)))
	c.out.say("The cases are invented and model-labelled. Real pages are harder.")
}

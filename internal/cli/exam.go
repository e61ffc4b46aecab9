package cli

import (
	"context"
	"fmt"

	"apollobar/internal/config"
	"apollobar/internal/model"
	"apollobar/internal/plain"
	"apollobar/internal/present"
)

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

package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/spf13/cobra"

	"apollobar/internal/files/setting"
	"apollobar/internal/present"
)

func (c *cli) wait() *cobra.Command {
	timeout := span{bare: "s"}
	cmd := &cobra.Command{
		Use:   "wait ID",
		Short: "Wait until a watch has resolved",
		Long: `Wait until a watch has resolved, and print its news. It is checked on its own schedule:
by the agent or, while none runs, by this command. A watch that repeats must resolve anew.
A pause is waited out.

Exit status: 0 resolved, 1 at the timeout, 2 if it cannot be checked, or is expired, retired by hand or gone.`,
		Example:           "  apollo-watch wait db-up --timeout 5m && make test",
		Args:              oneID,
		ValidArgsFunction: c.completeID,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), cmp.Or(timeout.Duration, math.MaxInt64))
			defer cancel()
			if detail, _ := c.client.Detail(ctx, args[0]); detail.Paused { // Wait reports any error
				c.out.warn("%s is paused %s, and is not checked meanwhile", args[0], present.Until(detail.Pausing, time.Now()))
			}
			w, err := c.client.Wait(ctx, args[0])
			switch {
			case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
				c.out.warn("%s has not resolved in %s", args[0], &timeout)
				return exitNo
			case err != nil:
				return err
			}
			c.out.sayIn(green, "%s has resolved.", w.ID)
			if w.News != nil && w.News.Body != "" {
				c.out.say("%s", w.News.Body)
			}
			if w.AlertPending || !c.client.AgentRuns() {
				for _, delay := range present.Commands.Delays(w, time.Now()) {
					c.out.warn("%s", delay)
				}
			}
			return nil
		},
	}
	cmd.Flags().Var(&timeout, "timeout", "give up after this long, such as 90s or 2h (default: never)")
	return cmd
}

// span is a flag that takes a length of time, as `every` does.
type span struct {
	time.Duration
	// bare is the unit of a number that has none, if that is allowed.
	bare string
}

func (s *span) Set(text string) error {
	d, ok := setting.ParseDuration(text)
	if !ok && s.bare != "" {
		d, ok = setting.ParseDuration(text + s.bare)
	}
	if !ok {
		return errors.New("it is not a length of time; write one such as 90s, 2h or 30d")
	}
	s.Duration = max(d, 1) // 0 is a flag that was left out
	return nil
}

func (s *span) String() string {
	if s.Duration == 0 {
		return ""
	}
	return present.Span(s.Duration)
}

func (*span) Type() string { return "duration" }

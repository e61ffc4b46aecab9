package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/config"
	"apollobar/internal/home"
	"apollobar/internal/present"
	"apollobar/internal/watch"
)

func (c *cli) edit() *cobra.Command {
	return &cobra.Command{
		Use:     "edit",
		Short:   "Open watches.yaml in $EDITOR, then say what is wrong with it",
		Example: "  apollo-watch edit\n  EDITOR='code --wait' apollo-watch edit",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(c.dir.Create(), home.WriteIfMissing(c.dir.Watches(), watch.Starter())); err != nil {
				return err
			}
			// Through the shell, because $EDITOR may hold flags; the path stays an argument.
			name := cmp.Or(os.Getenv("EDITOR"), os.Getenv("VISUAL"), "vi")
			editor := exec.Command("/bin/sh", "-c", name+` "$1"`, "sh", c.dir.Watches())
			editor.Stdin, editor.Stdout, editor.Stderr = os.Stdin, os.Stdout, os.Stderr
			if err := editor.Run(); err != nil {
				return fmt.Errorf("the editor %q failed (%w); set $EDITOR, or open %s yourself", name, err, c.dir.Watches())
			}
			return c.validateFiles(cmd.Context())
		},
	}
}

func (c *cli) validate() *cobra.Command {
	return &cobra.Command{
		Use:     "validate",
		Short:   "Check watches.yaml and config.yaml; exit 2 on any fault",
		Example: "  apollo-watch validate",
		Args:    noArguments,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.validateFiles(cmd.Context()) },
	}
}

// vanished is nil for a missing file that never mattered, which only the state can tell.
func (c *cli) vanished(ctx context.Context, faultKey string) error {
	for _, fault := range c.client.Snapshot(ctx).Faults {
		if fault.Key == faultKey {
			return errors.New(fault.Text)
		}
	}
	return nil
}

func (c *cli) validateFiles(ctx context.Context) error {
	settings, configErr := config.Load(c.dir.Config())
	if errors.Is(configErr, fs.ErrNotExist) {
		settings, configErr = config.Default(), c.vanished(ctx, dispatcher.ConfigFault)
	}
	entries, watchesErr := watch.Load(c.dir.Watches(), time.Local)
	if errors.Is(watchesErr, fs.ErrNotExist) {
		watchesErr = c.vanished(ctx, dispatcher.WatchesFault)
	}

	problems := []error{watchesErr}
	for _, e := range entries {
		if e.Problem != nil {
			problems = append(problems, fmt.Errorf("watches.yaml %w (%s)", e.Problem, e.ID))
		} else if configErr == nil {
			problems = append(problems, settings.UnknownChannels(fmt.Sprintf("watches.yaml line %d (%s)", e.Line, e.ID), e.Notify)...)
		}
	}
	problems = append(problems, configErr)
	if configErr == nil {
		problems = append(problems, settings.Problems...)
		for _, channel := range settings.Channels() {
			problems = append(problems, channel.Err)
		}
		problems = append(problems, settings.UnknownChannels("config.yaml, notify", settings.Notify)...)
		problems = append(problems, settings.UnknownChannels("config.yaml, fallback", settings.Fallback)...)
	}

	count := 0
	for _, problem := range problems {
		if problem != nil {
			c.out.warn("%v", problem)
			count++
		}
	}
	if count > 0 {
		return fmt.Errorf("%s in %s", present.Count(count, "problem", "problems"), c.dir)
	}
	c.out.say("Both files are valid: %s, %s.", present.Count(len(entries), "watch", "watches"), present.Count(len(settings.Channels()), "channel", "channels"))
	return nil
}

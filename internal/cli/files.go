package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"apollobar/internal/cli/doctor"
	"apollobar/internal/files/watch"
	"apollobar/internal/present"
	"apollobar/internal/system/home"
	"apollobar/internal/system/process"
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
			editor := process.Command(context.WithoutCancel(cmd.Context()), "/bin/sh", "-c", name+` "$1"`, "sh", c.dir.Watches())
			editor.Kind, editor.Stdin, editor.Stdout, editor.Stderr = process.Foreground, os.Stdin, os.Stdout, os.Stderr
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

func (c *cli) validateFiles(ctx context.Context) error {
	contents, mistakes := doctor.Validate(c.dir, c.client.Snapshot(ctx))
	for _, mistake := range mistakes {
		c.out.warn("%v", mistake)
	}
	if len(mistakes) > 0 {
		return fmt.Errorf("%s in %s", present.Count(len(mistakes), "problem", "problems"), c.dir)
	}
	c.out.say("Both files are valid: %s.", contents)
	return nil
}

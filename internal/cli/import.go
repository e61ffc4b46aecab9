package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"apollobar/internal/client"
	"apollobar/internal/files/importing"
	"apollobar/internal/present"
)

func (c *cli) importFile() *cobra.Command {
	options, asJSON := client.ImportOptions{Commands: true}, false
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Add what urlwatch or changedetection.io watches",
		Long: `Add the jobs of urlwatch's urls.yaml, or the watches of changedetection.io's backup or
url-watches.json, as watches that repeat. A job that would mean something else is left
out, with the reason. Importing fetches and runs nothing, but the agent then does: see
the commands of a file that is not your own with --dry-run first.`,
		Example: `  apollo-watch import ~/.config/urlwatch/urls.yaml --dry-run
  apollo-watch import ~/Downloads/changedetection-backup-20270314090000.zip`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("import takes one file, but got %d; see `%s --help`", len(args), cmd.CommandPath())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := importing.Open(args[0])
			if err != nil {
				return err
			}
			result, err := c.client.Import(cmd.Context(), file, options)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(c.out, result)
			}
			c.printImported(result, options.DryRun)
			return nil
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would be added, and save nothing")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one object")
	return cmd
}

func (c *cli) printImported(result client.Imported, dry bool) {
	verb := "Added"
	if dry {
		verb = "Would add"
	}
	c.printOutcomes(verb, result.Added)
	c.printOutcomes("Already there", result.Present)
	c.printOutcomes("Left out", result.LeftOut)
	all := len(result.Added) + len(result.Present) + len(result.LeftOut)
	c.out.say("%s %d of %s from %s.", verb, len(result.Added), present.Count(all, "job", "jobs"), result.Tool)
	if !result.Saved {
		c.out.say("Nothing was saved.")
		return
	}
	c.out.say("Each sets its baseline at its first check, and tells your default channels.")
	c.remindOfAgent()
}

func (c *cli) printOutcomes(heading string, outcomes []importing.Outcome) {
	if len(outcomes) == 0 {
		return
	}
	var rows [][]cell
	for _, o := range outcomes {
		rows = append(rows, []cell{{"  " + o.Place(), faint}, {cmp.Or(o.ID, o.Name), none}})
		more := func(label, text string, c colour) {
			if text != "" {
				rows = append(rows, []cell{{}, {label + text, c}})
			}
		}
		more("runs: ", o.Command, bold)
		more("", o.Reason, yellow)
		for _, warning := range o.Warnings {
			more("warning: ", warning, yellow)
		}
	}
	c.out.sayIn(bold, "%s:", heading)
	c.out.table(rows)
	c.out.say("")
}

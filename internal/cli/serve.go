package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"apollobar/app"
	"apollobar/internal/assistant"
	"apollobar/internal/system/desktop"
)

func (c *cli) serve() *cobra.Command {
	return &cobra.Command{
		Use:     "serve",
		Short:   "Run the agent without an icon",
		Long:    "Run the agent without an icon, until it is interrupted. Sends that are under way then finish.",
		Example: "  apollo-watch serve",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			running, err := app.Start(cmd.Context(), c.dir, os.Stderr)
			switch {
			case errors.Is(err, app.ErrRunning):
				c.out.warn("%v", err)
				return nil // launchd would restart a second agent that left with a failure
			case errors.Is(err, context.Canceled):
				return nil
			case err != nil:
				return err
			}
			<-running.Done()
			return running.Stop()
		},
	}
}

func (c *cli) dashboard() *cobra.Command {
	var printOnly bool
	cmd := &cobra.Command{
		Use:     "dashboard",
		Short:   "Open the running agent's Active Watches page",
		Example: "  apollo-watch dashboard\n  apollo-watch dashboard --print",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			address, err := c.client.DashboardAddress(cmd.Context())
			if err != nil {
				return err
			}
			if printOnly {
				c.out.say("%s", address)
				return nil
			}
			if err := desktop.OpenLink(cmd.Context(), address); err != nil {
				return fmt.Errorf("%w: `apollo-watch dashboard --print` gives the address", err)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&printOnly, "print", false, "print the address, which holds a private token, instead of opening it")
	return cmd
}

func (c *cli) mcp() *cobra.Command {
	var allowCommands bool
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Let an AI assistant add and manage watches",
		Long: `Serve the Model Context Protocol on standard input and output. Your assistant starts this
command itself: give it the absolute path of apollo-watch. It can never use your secrets.`,
		Example: "  claude mcp add --scope user apollo-bar -- \"$(command -v apollo-watch)\" mcp",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return assistant.Serve(cmd.Context(), c.client, allowCommands)
		},
	}
	cmd.Flags().BoolVar(&allowCommands, "allow-commands", false, "let the assistant add and try watches that run any command, as you")
	return cmd
}

package cli

import (
	"github.com/spf13/cobra"

	"apollobar/internal/assistant"
)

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

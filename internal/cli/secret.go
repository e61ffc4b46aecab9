package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"apollobar/internal/secret"
)

func (c *cli) secret() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "secret",
		Short: "Keep a token in the keychain, for ${secret:NAME}",
		Long: `Keep a token in the keychain. A watch's url, headers and body, and the settings in config.yaml,
can then say ${secret:NAME} in its place. The value comes from a prompt or from stdin.`,
		Example: `  gh auth token | apollo-watch secret set github
  apollo-watch add merged --url URL --header 'Authorization: Bearer ${secret:github}' --when .merged`,
		Args: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("secret needs set or remove; see `%s --help`", cmd.CommandPath())
		},
		Run: func(*cobra.Command, []string) {},
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "set NAME",
		Short: "Store a secret, from a prompt or stdin",
		Args:  oneSecretName,
		RunE: func(cmd *cobra.Command, args []string) error {
			value, err := readSecret(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if err := secret.Set(cmd.Context(), args[0], strings.TrimSpace(string(value))); err != nil {
				return err
			}
			c.out.say("Stored. Use it as %s, in single quotes in a shell.", secret.Reference(args[0]))
			return nil
		},
	}, &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete a secret",
		Args:  oneSecretName,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := secret.Remove(cmd.Context(), args[0]); err != nil {
				return err
			}
			c.out.say("Removed the secret %s.", args[0])
			return nil
		},
	})
	return cmd
}

// oneSecretName repeats no argument, since one may be the value.
func oneSecretName(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("secret %s takes one name, and never the value, which your shell's history would keep; see `%s --help`", cmd.Name(), cmd.Parent().CommandPath())
	}
	return secret.CheckName(args[0])
}

// readSecret returns at Ctrl-C, with the terminal's echo back on.
func readSecret(ctx context.Context, name string) ([]byte, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(os.Stdin, 2*secret.MaxBytes)) }
	fd := int(os.Stdin.Fd())
	if state, err := term.GetState(fd); err == nil {
		fmt.Fprintf(os.Stderr, "Value of %s (not shown): ", name)
		defer func() {
			_ = term.Restore(fd, state)
			fmt.Fprintln(os.Stderr)
		}()
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}
	var value []byte
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return nil, exitFailure
	}
}

package cli

import (
	"bufio"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"apollobar/internal/question"
	"apollobar/internal/signin"
	"apollobar/internal/source/cookie"
	"apollobar/internal/system/process"
)

func (c *cli) signIn() *cobra.Command {
	return &cobra.Command{
		Use:   "sign-in ADDRESS",
		Short: "Sign in to a site in a browser window, for --signed-in",
		Long: `Open a browser window in which you sign in, and keep that site's cookies for the watches that
say signed_in. They are encrypted with a key in the keychain. Apollo Bar never sees your password.`,
		Example: `  apollo-watch sign-in example.com
  apollo-watch add shipped --url https://example.com/my/orders --signed-in --contains Shipped`,
		Args: oneAddress,
		RunE: func(cmd *cobra.Command, args []string) error {
			address, err := addressOf(args[0])
			if err != nil {
				return err
			}
			if err := c.dir.Create(); err != nil {
				return err
			}
			browser := c.client.Snapshot(cmd.Context()).Browser
			// So that the browser's profile does not outlast a kill of this command.
			defer process.Supervise(c.dir.Children())()
			c.out.say("Sign in to %s in the window that opens. Then press Return here, or quit that browser.", address.Host)
			if err := c.out.flush(); err != nil {
				return err
			}
			if err := signin.In(c.dir).SignIn(cmd.Context(), browser, address, pressOfReturn()); err != nil {
				return err
			}
			c.out.say("Kept the cookies of %s, for the watches that have signed_in: true (--signed-in).", cookie.SiteOf(address))
			return nil
		},
	}
}

func (c *cli) signOut() *cobra.Command {
	return &cobra.Command{
		Use:   "sign-out HOST",
		Short: "Forget the cookies that sign-in kept",
		Args:  oneAddress,
		RunE: func(cmd *cobra.Command, args []string) error {
			address, err := addressOf(args[0])
			if err != nil {
				return err
			}
			if err := signin.In(c.dir).SignOut(cmd.Context(), cookie.SiteOf(address)); err != nil {
				return err
			}
			c.out.say("Forgot the cookies of %s.", cookie.SiteOf(address))
			return nil
		},
	}
}

func oneAddress(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes the address of one site, such as example.com; see `%s --help`", cmd.Name(), cmd.CommandPath())
	}
	return nil
}

func addressOf(typed string) (*url.URL, error) {
	if typed = strings.TrimSpace(typed); !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	if mistake := question.CheckAddress("the address", typed); mistake != nil {
		return nil, mistake
	}
	return url.Parse(typed)
}

// pressOfReturn is never closed if the input ends first, as under a script that gives none.
func pressOfReturn() <-chan struct{} {
	pressed := make(chan struct{})
	go func() {
		if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err == nil {
			close(pressed)
		}
	}()
	return pressed
}

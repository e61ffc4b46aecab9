package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"apollobar/internal/client/lease"
	"apollobar/internal/files/config"
	"apollobar/internal/files/watch"
	"apollobar/internal/mac/launchd"
)

// startPatience is how long `install` waits to see the new agent.
const startPatience = 5 * time.Second

func (c *cli) install() *cobra.Command {
	var headless bool
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Start the agent now and at each login (macOS)",
		Long: `Install the LaunchAgent ` + launchd.Label + `, with your present PATH and --home.
It replaces the agent that is running, starts at each login, and starts again after a crash.`,
		Example: "  apollo-watch install\n  apollo-watch install --headless",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			previous, wasRunning := lease.Holder(c.dir)
			path, err := launchd.Install(cmd.Context(), c.dir, headless)
			if err != nil {
				return err
			}
			if wasRunning {
				c.out.say("Stopped the agent that was running (pid %d).", previous)
			}
			c.out.say("Installed %s.", path)
			if c.agentStarts(cmd.Context()) {
				c.out.say("The agent is running, and starts at login. Next, run `apollo-watch doctor`.")
			} else {
				c.out.warn("launchd took the job, but the agent has not started yet; run `apollo-watch doctor`")
			}
			if headless && c.onlyNative() {
				c.out.warn("native is the only channel in use, and without an icon nothing shows when a notification is lost; add another to notify in %s", c.dir.Config())
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&headless, "headless", false, "run the agent without an icon")
	return cmd
}

func (c *cli) agentStarts(ctx context.Context) bool {
	for start := time.Now(); !c.client.AgentRuns(); time.Sleep(20 * time.Millisecond) {
		if ctx.Err() != nil || time.Since(start) > startPatience {
			return false
		}
	}
	return true
}

// onlyNative reports whether no news or alert could go by any other kind of channel.
func (c *cli) onlyNative() bool {
	settings, err := config.LoadOrDefault(c.dir.Config())
	if err != nil {
		return false
	}
	names := slices.Concat(settings.Notify, settings.Fallback)
	entries, _ := watch.Load(c.dir.Watches(), time.Local) // an unreadable file names no channel
	for _, e := range entries {
		names = append(names, e.Notify...)
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		channel, err := settings.Channel(name)
		return err == nil && channel.Type != "native"
	})
}

func (c *cli) uninstall() *cobra.Command {
	return &cobra.Command{
		Use:     "uninstall",
		Short:   "Stop and remove the LaunchAgent, keeping your files (macOS)",
		Example: "  apollo-watch uninstall",
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			removed, err := launchd.Uninstall(cmd.Context())
			if err != nil {
				return err
			}
			if removed {
				c.out.say("Removed the LaunchAgent. Your files stay in %s.", c.dir)
			} else {
				c.out.say("The LaunchAgent was not installed.")
			}
			if pid, running := lease.Holder(c.dir); running {
				c.out.say("An agent that was started by hand is still running (pid %d).", pid)
			}
			return nil
		},
	}
}

package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"apollobar/dispatcher"
	"apollobar/internal/present"
	"apollobar/internal/question"
	"apollobar/internal/watch"
)

func (c *cli) add() *cobra.Command {
	var draft watch.Draft
	var noCheck, dryRun bool
	cmd := &cobra.Command{
		Use:   "add ID (--run COMMAND | --url ADDRESS CONDITION)",
		Short: "Check a new watch once, and save it",
		Long: `Check a new watch once without sending anything, print what it saw, and add it to
watches.yaml. Every key of that file is a flag.

A command with no condition is judged by its exit code: 0 resolved, 1 not yet.`,
		Example: `  apollo-watch add backup --run 'test -f ~/Backups/done' --every 10m
  apollo-watch add tickets --url https://example.com/tour --contains 'On sale'
  apollo-watch add boots --url https://example.com/boots --select .price --below 300 --dry-run
  apollo-watch add release --url https://example.com/releases.atom --new-item=v2 --notify phone,things`,
		Args:              oneID,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			draft.ID = args[0]
			return c.addWatch(cmd.Context(), draft, !noCheck, !dryRun)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	for _, key := range watch.Keys() {
		switch key.Name {
		case "id":
		case "headers":
			flags.StringArrayVar(&draft.Headers, "header", nil, key.Help)
		case "notify":
			flags.StringSliceVar(&draft.Notify, "notify", nil, key.Help)
		default:
			flag := flags.VarPF(&keyFlag{key, &draft}, strings.ReplaceAll(key.Name, "_", "-"), "", key.Help)
			if key.Takes != question.Text {
				flag.NoOptDefVal = "true"
			}
		}
	}
	flags.BoolVar(&noCheck, "no-check", false, "save without checking")
	flags.BoolVar(&dryRun, "dry-run", false, "check without saving")
	return cmd
}

// keyFlag refuses what a Draft would lose without a word: an empty value, or the first of two.
type keyFlag struct {
	key   *question.Key
	draft *watch.Draft
}

func (f *keyFlag) Set(value string) error {
	switch {
	case strings.TrimSpace(value) == "":
		return fmt.Errorf("it is empty; give %s a value, or leave the flag out", f.key.Name)
	case f.String() != "":
		return fmt.Errorf("it was given twice; a watch takes one %s", f.key.Name)
	case f.key.Takes == question.Switch:
		if on, err := strconv.ParseBool(value); err == nil {
			value = strconv.FormatBool(on)
		}
	}
	f.draft.Set(f.key.Name, value)
	return nil
}

func (f *keyFlag) String() string { return f.draft.Get(f.key.Name) }

func (f *keyFlag) Type() string {
	if f.key.Takes == question.Switch {
		return "bool"
	}
	return "string"
}

func (c *cli) addWatch(ctx context.Context, draft watch.Draft, checkFirst, save bool) error {
	if err := anchorDir(&draft); err != nil {
		return err
	}
	w, err := draft.Watch(time.Local)
	if err != nil {
		return err
	}
	add := dispatcher.Request{Action: dispatcher.Add, Draft: &draft}
	if checkFirst {
		reply, err := c.client.Do(ctx, dispatcher.Request{Action: dispatcher.Try, Draft: &draft})
		if err != nil {
			return err
		}
		c.printCheck(present.Flags.Checked(draft.ID, *reply.Check))
		switch {
		case reply.Check.Failure != nil:
			c.out.warn("warning: this check failed with an error; three in a row will turn the icon red")
		case reply.Check.Met:
			c.out.warn("warning: this is already true, so the first real check will tell you at once")
		case !w.After.After(time.Now()) || !w.Condition.Kind.HasBaseline(): // otherwise the baseline is for later
			add.Memory = &reply.Check.Memory
		}
	}
	for _, advice := range w.Advice() {
		c.out.warn("warning: %s", advice)
	}
	if !save {
		c.out.say("Nothing was saved.")
		return nil
	}
	reply, err := c.client.Do(ctx, add)
	if err != nil {
		return err
	}
	c.out.say("Added %s on line %d of %s.", draft.ID, reply.Watch.Line, c.dir.Watches())
	c.remindOfAgent()
	return nil
}

// anchorDir makes --dir mean what it does in the shell where it was typed.
func anchorDir(draft *watch.Draft) (err error) {
	if draft.Dir != "" && !strings.HasPrefix(draft.Dir, "~") {
		draft.Dir, err = filepath.Abs(draft.Dir)
	}
	return err
}

func (c *cli) remindOfAgent() {
	if !c.client.AgentRuns() {
		c.out.sayIn(yellow, "No agent is running, so nothing is checked by itself. Start Apollo Bar, or run `apollo-watch serve`.")
	}
}

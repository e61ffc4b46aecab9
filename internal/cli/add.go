package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"apollobar/internal/client"
	"apollobar/internal/files/setting"
	"apollobar/internal/files/watch"
	"apollobar/internal/present"
	"apollobar/internal/question"
)

func (c *cli) add() *cobra.Command {
	var draft watch.Draft
	var options client.AddOptions
	var asJSON bool
	var headers, notify []string
	cmd := &cobra.Command{
		Use:   "add ID (--run COMMAND | --url ADDRESS CONDITION…)",
		Short: "Check a new watch once, and save it",
		Long: `Check a new watch once without sending anything, print what it saw, and add it to
watches.yaml. Every key of that file is a flag. --after and --until also take a time from
now, such as 2h, tomorrow or 'friday 9am'.

With several conditions, all must hold. A command with no condition is judged by its exit
code: 0 resolved, 1 not yet.`,
		Example: `  apollo-watch add backup --run 'test -f ~/Backups/done' --every 10m
  apollo-watch add tickets --url https://example.com/tour --ask 'Are tickets on sale?'
  apollo-watch add ultra --news 'Apple Watch Ultra 4 event' --ask 'Has Apple announced the date?'
  apollo-watch add boots --url https://example.com/boots --in-stock --below 300 --dry-run
  apollo-watch add coat --url https://example.com/coat --variant M --drops 10%
  apollo-watch add release --url https://example.com/releases.atom --new-item=v2 --notify phone,things`,
		Args: func(cmd *cobra.Command, args []string) error {
			args = takeDrop(&draft, args)
			if err := oneID(cmd, args); err != nil {
				return err
			}
			draft.Set("id", args[0])
			draft.SetList("headers", headers)
			draft.SetList("notify", notify)
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return c.addWatch(cmd.Context(), draft, options, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	for _, key := range watch.Keys() {
		switch key.Name {
		case "id":
		case "headers":
			flags.StringArrayVar(&headers, "header", nil, key.Help)
		case "notify":
			flags.StringSliceVar(&notify, "notify", nil, key.Help)
		default:
			flag := flags.VarPF(&keyFlag{key, &draft}, strings.ReplaceAll(key.Name, "_", "-"), "", key.Help)
			if key.Takes != setting.Text {
				flag.NoOptDefVal = "true"
			}
		}
	}
	flags.StringVar(&options.News, "news", "", "in place of --url, search the news for these `words`; with --ask or --new-item")
	flags.BoolVar(&options.NoCheck, "no-check", false, "save without checking")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check without saving")
	flags.BoolVar(&options.Strict, "strict", false, "if the check is an error, save nothing and exit 2")
	flags.BoolVar(&options.Replace, "replace", false, "if a watch has this id, make it say just what these flags do")
	flags.BoolVar(&asJSON, "json", false, "print one object")
	return cmd
}

// takeDrop returns args without the amount in "--drops 10%", which goes in the draft.
// A flag that may stand alone takes no value after a space, so it comes as an argument.
func takeDrop(draft *watch.Draft, args []string) []string {
	if len(args) != 2 || draft.Get("drops") != "true" {
		return args
	}
	for _, i := range []int{1, 0} {
		if args[i] == "true" || question.IsAmount(args[i]) {
			draft.Set("drops", args[i])
			return args[1-i : 2-i]
		}
	}
	return args
}

// keyFlag refuses what a Draft would lose without a word: an empty value, or the first of two.
type keyFlag struct {
	key   *setting.Key
	draft *watch.Draft
}

func (f *keyFlag) Set(value string) error {
	switch {
	case strings.TrimSpace(value) == "":
		return fmt.Errorf("it is empty; give %s a value, or leave the flag out", f.key.Name)
	case f.String() != "":
		return fmt.Errorf("it was given twice; a watch takes one %s", f.key.Name)
	case f.key.Takes == setting.Switch:
		if on, err := strconv.ParseBool(value); err == nil {
			value = strconv.FormatBool(on)
		}
	}
	f.draft.Set(f.key.Name, value)
	return nil
}

func (f *keyFlag) String() string { return f.draft.Get(f.key.Name) }

func (f *keyFlag) Type() string {
	if f.key.Takes == setting.Switch {
		return "bool"
	}
	return "string"
}

func (c *cli) addWatch(ctx context.Context, draft watch.Draft, options client.AddOptions, asJSON bool) error {
	if options.Strict && options.NoCheck {
		return errors.New("--strict judges the check that --no-check skips; leave one of them out")
	}
	if err := anchorDir(&draft); err != nil {
		return err
	}
	added := c.client.Add(ctx, draft, options, present.Flags)
	var failure error
	if added.Verdict == present.Refused || options.Strict && added.Verdict == present.Failed {
		failure = exitFailure
	}
	switch {
	case asJSON:
		return cmp.Or(printJSON(c.out, added), failure)
	case added.Verdict == present.Refused:
		return added.Error
	}

	if added.URL != "" {
		c.out.say("--news searches %s", added.URL)
	}
	c.printCheck(added.Report)
	for _, warning := range added.Warnings {
		c.out.warn("warning: %s", warning)
	}
	if added.After != "" {
		c.out.say("--after %s is %s.", draft.Get("after"), added.After)
	}
	if added.Until != "" {
		c.out.say("--until %s is %s.", draft.Get("until"), added.Until)
	}
	if failure != nil {
		return errors.New("the check was an error, so nothing was saved")
	}
	if !added.Saved {
		c.out.say("Nothing was saved.")
		return nil
	}
	verb := "Added"
	if added.Replaced {
		verb = "Replaced"
	}
	c.out.say("%s %s on line %d of %s.", verb, draft.ID(), added.Watch.Line, c.dir.Watches())
	c.remindOfAgent()
	return nil
}

// anchorDir makes --dir mean what it does in the shell where it was typed.
func anchorDir(draft *watch.Draft) (err error) {
	if dir := draft.Get("dir"); dir != "" && !strings.HasPrefix(dir, "~") {
		dir, err = filepath.Abs(dir)
		draft.Set("dir", dir)
	}
	return err
}

func (c *cli) remindOfAgent() {
	if !c.client.AgentRuns() {
		c.out.sayIn(yellow, "No agent is running, so nothing is checked by itself. Start Apollo Bar, or run `apollo-watch serve`.")
	}
}

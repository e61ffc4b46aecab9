package assistant

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"apollobar/dispatcher"
	"apollobar/internal/client"
	"apollobar/internal/files/setting"
	"apollobar/internal/present"
	"apollobar/internal/problem"
)

// pageSize keeps a list from filling a model's context.
const pageSize = 50

var terms = present.Terms{Key: problem.YAMLTerms, Action: func(action dispatcher.Action, id string) string {
	if action == dispatcher.Dismiss { // which only the person can do
		return present.Commands.Action(action, id)
	}
	if action == dispatcher.ResumeAll {
		return "resume_watch, with all"
	}
	return string(action) + "_watch"
}}

type tool struct {
	mcp.Tool
	call func(context.Context, json.RawMessage) result
}

// effects become a tool's annotations. Each is stated, since two of the protocol's defaults are true.
type effects struct{ readOnly, destructive, idempotent, openWorld bool }

func newTool(name, title string, e effects, input *jsonschema.Schema, call func(context.Context, arguments) (result, error), description string) tool {
	return tool{
		mcp.Tool{Name: name, Title: title, Description: description, InputSchema: input, Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: e.readOnly, DestructiveHint: &e.destructive, IdempotentHint: e.idempotent, OpenWorldHint: &e.openWorld,
		}},
		func(ctx context.Context, raw json.RawMessage) (r result) {
			args, err := readArguments(raw, input)
			if err == nil {
				r, err = call(ctx, args)
			}
			if err != nil {
				return reported(terms.Refused(err))
			}
			return r
		},
	}
}

func (s server) tools() []tool {
	commands := s.allowCommands // and a command can do anything
	one := object(map[string]*jsonschema.Schema{"id": {Type: "string", Description: "the watch's id, as list_watches gives it"}}, "id")
	paged := object(map[string]*jsonschema.Schema{"offset": {Type: "integer", Description: "how many watches to skip"}})
	// With Replace the id may be one that is taken, and DryRun leaves that watch as it is.
	trial := client.AddOptions{DryRun: true, Replace: true, Strict: true}
	return append([]tool{
		newTool("try_watch", "Try a watch", effects{readOnly: !commands, destructive: commands, openWorld: true}, s.watchSchema(), s.add(trial),
			"Check a question once, and say what was seen and why. It saves nothing and tells nobody. Call it before add_watch, and correct the keys "+
				"until what was seen is the thing that the user means. The verdict should be not_yet: resolved means that it is true already, so say that instead. "+s.grammar()),
		newTool("add_watch", "Add a watch", effects{destructive: commands, openWorld: true}, s.watchSchema("id"), s.add(client.AddOptions{}),
			"Save a question, which is then checked on a schedule until it comes true and the user is told. Call try_watch first, with the same keys. "+
				"Prefer a url to a command. Give a title that will make sense days from now, and an until if it stops mattering. "+
				"It is saved even if its first check is an error. To correct a watch, remove it and add it again."),
		newTool("list_watches", "List the watches", effects{readOnly: true, idempotent: true}, paged, s.list,
			"List the watches, those that need attention first, with any faults and the channels that notify can name. It checks nothing."),
		newTool("show_watch", "Show a watch", effects{readOnly: true, idempotent: true}, one, s.show,
			"Show one watch: its keys, what it last saw, and its news if it has resolved. It checks nothing."),
		newTool("run_watch", "Check a watch now", effects{destructive: commands, openWorld: true}, one, s.run,
			"Check a saved watch now, for real: if it is true, the user is told and it is retired. There is no need to call this to keep a watch going."),
		newTool("retire_watch", "Retire a watch", effects{destructive: true, idempotent: true}, one, s.act(dispatcher.Retire),
			"Stop checking a watch, and drop any of its messages that have yet to be delivered. Its entry stays, for revive_watch."),
		newTool("revive_watch", "Revive a watch", effects{destructive: commands, openWorld: true}, one, s.act(dispatcher.Revive),
			"Start checking a retired watch again or, once the user has said that it is the right page, accept that of an unsure one. If it is still true, the user is told again."),
		newTool("remove_watch", "Remove a watch", effects{destructive: true, idempotent: true}, one, s.act(dispatcher.Remove),
			"Delete a watch and its history for good. Unless you are correcting one that you added, prefer retire_watch."),
	}, s.pauseTools()...)
}

func (s server) add(options client.AddOptions) func(context.Context, arguments) (result, error) {
	return func(ctx context.Context, args arguments) (result, error) {
		draft, err := draftOf(args)
		if err != nil {
			return result{}, err
		}
		draft.Set("id", cmp.Or(draft.ID(), "trial"))
		options := options
		options.News = draft.Get(news.Name)
		draft.Set(news.Name, "")
		return added(s.client.Add(ctx, draft, options, terms)), nil
	}
}

func (s server) list(ctx context.Context, args arguments) (result, error) {
	var offset uint
	if raw := args["offset"]; raw != nil && json.Unmarshal(raw, &offset) != nil {
		return result{}, problem.Of("offset", "offset is not a count; give a whole number from 0 up")
	}
	snapshot := s.client.Snapshot(ctx)
	r := result{Summary: present.Summary(snapshot)}
	if !snapshot.Halted() { // without their state, even the retired would look armed
		rest := snapshot.Watches[min(offset, uint(len(snapshot.Watches))):]
		for _, w := range rest[:min(len(rest), pageSize)] {
			r.Watches = append(r.Watches, viewOf(w, snapshot.Now))
		}
		if more := len(rest) - pageSize; more > 0 {
			r.Notices = []string{fmt.Sprintf("There are %d more, from offset %d.", more, offset+pageSize)}
		}
	}
	if snapshot.Paused {
		r.Notices = append(r.Notices, present.AllPaused(snapshot)+".")
	}
	for _, c := range snapshot.Channels {
		r.Channels = append(r.Channels, channel{c.Name, c.Type, c.Default})
	}
	for _, fault := range snapshot.Faults {
		r.Untrusted = cmp.Or(r.Untrusted, &quoted{})
		r.Untrusted.Faults = append(r.Untrusted.Faults, fault.Text)
	}
	return r, nil
}

func (s server) show(ctx context.Context, args arguments) (result, error) {
	detail, err := s.client.Detail(ctx, args.id())
	if err != nil {
		return result{}, err
	}
	v := viewOf(detail.Watch, time.Now())
	v.Untrusted.Keys, v.Untrusted.Why, v.Untrusted.News = detail.Definition, detail.Why, detail.News
	return result{Summary: fmt.Sprintf("%s: %s.", detail.ID, present.Status(detail.Watch)), Watch: &v}, nil
}

func (s server) run(ctx context.Context, args arguments) (result, error) {
	if err := s.mayCheck(ctx, args.id()); err != nil {
		return result{}, err
	}
	return reported(s.client.Run(ctx, args.id(), false, terms)), nil
}

func (s server) act(action dispatcher.Action) func(context.Context, arguments) (result, error) {
	return func(ctx context.Context, args arguments) (result, error) {
		if action == dispatcher.Revive {
			if err := s.mayCheck(ctx, args.id()); err != nil {
				return result{}, err
			}
		}
		reply, err := s.client.Do(ctx, dispatcher.Request{Action: action, ID: args.id()})
		if err != nil {
			return result{}, err
		}
		return reported(present.Report{Summary: terms.Done(action, args.id(), reply), Watch: reply.Watch}), nil
	}
}

// mayCheck refuses to set off a command or a POST, even one that the person wrote.
func (s server) mayCheck(ctx context.Context, id string) error {
	detail, err := s.client.Detail(ctx, id)
	if i := slices.IndexFunc(detail.Definition, func(f setting.Value) bool { return !s.allowCommands && needsLeave(f.Key) }); i >= 0 {
		return problem.Of(detail.Definition[i].Key, "%s runs a command or sends data, which is not allowed here; ask the user to do this from the menu, or %s", id, toAllowCommands)
	}
	return err
}

package assistant

import (
	"context"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"apollobar/dispatcher"
	"apollobar/internal/present"
	"apollobar/internal/problem"
)

func (s server) pauseTools() []tool {
	which := func() *jsonschema.Schema {
		return object(map[string]*jsonschema.Schema{
			"id":  {Type: "string", Description: "the watch's id, as list_watches gives it"},
			"all": {Type: "boolean", Description: "every watch, in place of an id"},
		})
	}
	timed := which()
	timed.Properties["until"] = &jsonschema.Schema{Type: "string", Description: "when to resume, such as 2h, tomorrow or 2027-03-14 (default: when told to)"}
	return []tool{
		newTool("pause_watch", "Pause a watch, or all", effects{destructive: true}, timed, s.pausing(dispatcher.Pause, dispatcher.PauseAll),
			"Make no scheduled check of a watch, or of any, for a while. Do this only if the user asks, since no news is found meanwhile. What has changed is told afterwards."),
		newTool("resume_watch", "Resume a watch, or all", effects{destructive: s.allowCommands, openWorld: true}, which(), s.pausing(dispatcher.Resume, dispatcher.ResumeAll),
			"Check a paused watch again. With all, end the pause of all or, if there is none, each watch's own."),
	}
}

func (s server) pausing(ofOne, ofAll dispatcher.Action) func(context.Context, arguments) (result, error) {
	return func(ctx context.Context, args arguments) (result, error) {
		req := dispatcher.Request{Action: ofOne, ID: args.id()}
		all, _ := scalar(args["all"]) // anything but true is no
		if (all == "true") == (req.ID != "") {
			return result{}, problem.Of("id", "it is not clear which watches are meant; give either an id, or all as true")
		} else if req.ID == "" {
			req.Action = ofAll
		}
		if raw := args["until"]; raw != nil {
			if req.Until, _ = scalar(raw); req.Until == "" {
				return result{}, problem.Of("until", "until is not text; give a time such as 2h")
			}
		}
		// To end a pause, or to replace it with a shorter one, sets off its checks.
		for _, w := range s.client.Snapshot(ctx).Watches {
			if w.Paused && (req.ID == "" || req.ID == w.ID) {
				if err := s.mayCheck(ctx, w.ID); err != nil {
					return result{}, err
				}
			}
		}
		reply, err := s.client.Do(ctx, req)
		if err != nil {
			return result{}, err
		}
		return reported(present.Report{Summary: terms.Pausing(req.Action, req.ID, reply, time.Now()), Watch: reply.Watch}), nil
	}
}

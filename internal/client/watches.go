package client

import (
	"context"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/present"
)

// Run checks the watch id now, or retries its delivery. A dry run sends and remembers nothing.
func (c *Client) Run(ctx context.Context, id string, dry bool, terms present.Terms) present.Report {
	req := dispatcher.Request{Action: dispatcher.Run, ID: id}
	if dry {
		req.Action = dispatcher.Try
	}
	reply, err := c.Do(ctx, req)
	switch {
	case err != nil:
		return terms.Refused(err)
	case !dry:
		return terms.Ran(id, reply, time.Now())
	}
	report := terms.Checked(id, *reply.Check)
	if detail, err := c.Detail(ctx, id); err == nil {
		report.Watch = &detail.Watch
	}
	return report
}

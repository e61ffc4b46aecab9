package client

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/files/importing"
	"apollobar/internal/files/watch"
	"apollobar/internal/present"
)

// ImportOptions are the switches of an import.
type ImportOptions struct {
	// DryRun saves nothing, and without Commands, a job that runs one is left out.
	DryRun, Commands bool
}

// Imported is the JSON of `import`.
type Imported struct {
	importing.Plan
	Saved bool `json:"saved"`
	// Without AgentRunning, nothing is checked by itself.
	AgentRunning bool             `json:"agent_running"`
	Error        *present.Trouble `json:"error"`
}

// RefusedImport is the JSON of an import that changed nothing, for that reason.
func RefusedImport(trouble *present.Trouble, agentRunning bool) Imported {
	return Imported{Plan: new(importing.File).Plan(nil, false), AgentRunning: agentRunning, Error: trouble}
}

// Import adds the jobs of f that watches.yaml lacks, all in one edit or not at all. It checks none.
func (c *Client) Import(ctx context.Context, f *importing.File, options ImportOptions) (Imported, error) {
	entries, err := watch.Load(c.dir.Watches(), time.Local)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Imported{}, err
	}
	result := Imported{Plan: f.Plan(entries, options.Commands), AgentRunning: c.AgentRuns()}
	if options.DryRun || len(result.Drafts) == 0 {
		return result, nil
	}
	if _, err := c.Do(ctx, dispatcher.Request{Action: dispatcher.AddAll, Drafts: &result.Drafts}); err != nil {
		return Imported{}, err
	}
	result.Saved = true
	return result, nil
}

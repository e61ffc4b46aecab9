package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

// go-version-file would install the very release that go.mod names, without the fixes since.
func TestWorkflowsBuildWithTheLatestFixesOfOurGo(t *testing.T) {
	const root = "../../.."
	want := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(read(t, root+"/go.mod"))[1] + ".x"
	files, _ := filepath.Glob(root + "/.github/workflows/*.yml")
	setups := 0
	for _, file := range files {
		var workflow struct {
			Jobs map[string]struct {
				Steps []struct {
					Uses string
					With map[string]string
				}
			}
		}
		must(t, yaml.Unmarshal([]byte(read(t, file)), &workflow))
		for name, job := range workflow.Jobs {
			for _, step := range job.Steps {
				if !strings.HasPrefix(step.Uses, "actions/setup-go@") {
					continue
				}
				if setups++; step.With["go-version"] != want || step.With["check-latest"] != "true" {
					t.Errorf("%s, job %s: want go-version %s with check-latest, got %v", filepath.Base(file), name, want, step.With)
				}
			}
		}
	}
	if setups == 0 {
		t.Error("no workflow sets up Go")
	}
}

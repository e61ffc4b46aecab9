package question

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"
)

func TestLimits(t *testing.T) {
	try(t, map[string]example{
		"deep HTML":     {lacks("a"), htmlPage(strings.Repeat("<div>", 100_000)), "unreadable markup", "more than 512 deep"},
		"deep feed":     {newItem, feed(channel(strings.Repeat("<x:a>", 100_000))), "unreadable markup", "more than 512 deep"},
		"many elements": {lacks("a"), htmlPage(strings.Repeat("<br>", 1_000_001)), "unreadable markup", "more than 1,000,000 elements"},
		"deep JSON":     {lacks("a").jq("."), jsonPage(strings.Repeat("[", 100_000)), "JSON too large", "10,000 deep"},
		"wide JSON":     {lacks("a").jq("."), jsonPage("[" + strings.Repeat("0,", 2_000_000) + "0]"), "JSON too large", "2,000,000 values"},
		"hungry jq":     {lacks("a").jq(`[repeat("x" * 100000)]`), jsonPage("1"), "jq too large", "MiB of memory"},
		"endless jq":    {lacks("a").jq(`repeat(1)`), jsonPage("1"), "jq too large", "100,000 results"},
		"many numbers":  {below(1), output(strings.Repeat("1\n", 5000)), causeAmbiguous, "1,000 numbers"},
		"many items":    {newItem, output(numberedLines(20_001, "a")), "too many items", "20,000"},
	})
}

func TestDeadlineStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := lacks("a").jq("def f: f; f").Judge(ctx, jsonPage("1"), Baseline{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

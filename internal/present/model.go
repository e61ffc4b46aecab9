package present

import (
	"fmt"

	"apollobar/dispatcher"
)

// ModelCalls says what a watch has cost, or is empty for one that asks no model.
func ModelCalls(calls *dispatcher.ModelCalls) string {
	if calls == nil {
		return ""
	}
	text := Count(calls.Watch, "call", "calls") + " for this watch"
	if calls.PerDay > 0 {
		text += fmt.Sprintf("; %d of %d today for all watches", calls.Today, calls.PerDay)
	}
	return text
}

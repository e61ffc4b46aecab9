package doctor

import (
	"apollobar/internal/home"
	"apollobar/internal/model"
)

// modelLines leaves a mistake in the settings to config.yaml's line.
func (f files) modelLines(dir home.Dir) []Line {
	const name subject = "model"
	if f.settings == nil {
		return nil
	}
	settings, err := f.settings.Model()
	if err != nil {
		return nil
	}
	calls, err := model.CallsToday(dir)
	switch {
	case err != nil:
		return []Line{name.line(Bad, "%v", err)}
	case calls >= settings.CallsPerDay:
		return []Line{name.line(Bad, "%s has had today's %d calls, so new text waits until midnight; raise calls_per_day in config.yaml", settings.Destination(), settings.CallsPerDay)}
	}
	return []Line{name.line(OK, "%s, %d of %d calls today; `apollo-watch doctor --model` tests it", settings.Destination(), calls, settings.CallsPerDay)}
}

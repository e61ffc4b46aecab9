package dispatcher

import (
	"apollobar/internal/model"
	"apollobar/internal/question"
)

// ModelCalls is what a watch that asks a model has cost.
type ModelCalls struct {
	// Watch is those for this watch's question, and Today those for all watches since midnight.
	Watch int `json:"watch"`
	Today int `json:"today"`
	// PerDay is the limit, or 0 while no model is set.
	PerDay int `json:"per_day"`
}

// model gives the model as config.yaml has it now, to a check that runs without the mutex.
func (f *files) model() func() (*model.Model, error) {
	config, dir := f.config, f.dir
	return func() (*model.Model, error) {
		settings, err := config.Model()
		if err != nil {
			return nil, err
		}
		return model.New(settings, dir), nil
	}
}

// modelCalls gives 0 for what cannot be read, which a check reports.
func (d *Dispatcher) modelCalls(e *entry, r *record) *ModelCalls {
	memory, _ := r.baselineFor(e, d.now()).recall(d.store.Texts)
	today, _ := model.CallsToday(d.dir)
	settings, _ := d.files.config.Model()
	return &ModelCalls{Watch: question.ModelCalls(memory.Baseline), Today: today, PerDay: settings.CallsPerDay}
}

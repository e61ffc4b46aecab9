package dispatcher

import (
	"time"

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
	config, configErr, dir := f.config, f.configErr, f.dir
	return func() (*model.Model, error) {
		if configErr != nil {
			return nil, model.Unusable(configErr)
		}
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

// failedOnModel lists the watches whose last error was the model's.
func (rs *records) failedOnModel(entries map[string]*entry) (failed []*entry) {
	for id := range rs.awaitingModel {
		if r := rs.get(id); r == nil || !r.OfModel {
			delete(rs.awaitingModel, id)
		} else if e := entries[id]; e != nil {
			failed = append(failed, e)
		}
	}
	return failed
}

// modelTrouble is the latest error of the model that has turned a watch red, or nil.
func (rs *records) modelTrouble(entries map[string]*entry) error {
	var latest *record
	for _, e := range rs.failedOnModel(entries) {
		if r := rs.get(e.ID); r.AlertPending && !r.Pause.holds(rs.now()) && (latest == nil || r.LastChecked.After(latest.LastChecked)) {
			latest = r
		}
	}
	if latest == nil {
		return nil
	}
	return latest.trouble()
}

// askModelAgain makes due, and returns, the watches that would otherwise take up to an hour to find that the model is back.
func (rs *records) askModelAgain(entries map[string]*entry) []*entry {
	failed := rs.failedOnModel(entries)
	for _, e := range failed {
		rs.get(e.ID).DueNow = true
	}
	return failed
}

// askModelOnceSettled follows an edit of config.yaml, which may be the cure.
func (d *Dispatcher) askModelOnceSettled() {
	if !d.agent {
		return
	}
	for _, e := range d.records.askModelAgain(d.files.byID) {
		e.edited = true
	}
}

// backOffModel slows a red watch whose failures cost calls, so that it does not spend the other watches' day.
func (r *record) backOffModel() {
	if more := r.Errors - errorsBeforeAlert; more >= 0 {
		r.NotBefore = r.LastChecked.Add(min(time.Minute<<min(more, 10), longestErrorWait))
	}
}

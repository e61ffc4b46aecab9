package dashboard

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
	"apollobar/internal/model"
	"apollobar/internal/problem"
)

type modelRow struct {
	Detail, Error  string
	Saved, InClear bool
	// Asking counts the watches that need it.
	Asking int
	Score  *score
}

func (s *settingsSite) modelRow(c *config.Config, snapshot dispatcher.Snapshot) modelRow {
	entry, asking := c.ModelEntry(), askingModel(snapshot)
	row := modelRow{Saved: entry.Saved, InClear: entry.InClear(), Error: errorText(entry.Err), Asking: len(asking)}
	settings, err := c.Model()
	if err != nil {
		return row
	}
	row.Detail, row.Score = modelName(settings), s.exams.scoreOf(settings)
	if i := slices.IndexFunc(asking, func(w dispatcher.Watch) bool { return model.IsAtFault(w.Problem) }); i >= 0 {
		row.Error = modelTrouble(asking[i].Problem).Text
	}
	return row
}

func askingModel(snapshot dispatcher.Snapshot) []dispatcher.Watch {
	return slices.DeleteFunc(slices.Clone(snapshot.Watches), func(w dispatcher.Watch) bool {
		return w.Status == dispatcher.Retired || !slices.Contains(w.Conditions, "ask")
	})
}

func modelName(settings model.Settings) string {
	if settings.Run != "" {
		return "A command in config.yaml"
	}
	return shown(settings.Name + " at " + hostIn(settings.URL))
}

// inModelForm turns the cures that name a key or a command to the form's fields and buttons.
var inModelForm = strings.NewReplacer(
	"the model's url and name", "“Address” and “Model”", "the model's url", "“Address”", "the model's key", "“API key”",
	"the model's timeout", "“Timeout”", "the model's calls_per_day", "“Calls a day”", "the model's context", "“Context”",
	`"apollo-watch doctor --model"`, "Take Exam",
)

// modelTrouble leaves out the line and the file, which a form has not got.
func modelTrouble(err error) outcome {
	return outcome{Failed: true, Text: sentence(inModelForm.Replace(problem.From(err).Text()))}
}

func (s *settingsSite) testModel(ctx context.Context, v revision) outcome {
	settings, err := v.now.Model()
	if err == nil {
		err = model.New(settings, s.dispatcher.Home()).Try(ctx)
	}
	o := outcome{Text: "The model answered a simple question, and proved its answer."}
	if err != nil {
		o = modelTrouble(err)
	}
	o.Text += v.droppedNote()
	return o
}

// examineModel examines the model as the form has it or, if that is a command, as config.yaml does.
func (s *settingsSite) examineModel(r *http.Request) outcome {
	file, err := s.openConfig()
	if err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	settings, err := file.Model()
	if settings.Run == "" {
		v, refusal := s.revisionOf(r, file.Config)
		if refusal.Failed {
			return refusal
		}
		settings, err = v.now.Model()
	}
	if err != nil {
		return modelTrouble(err)
	}
	result := s.exams.take(r.Context(), settings, s.dispatcher.Home())
	if result.Error != "" {
		return outcome{Failed: true, Text: result.Error}
	}
	return s.fragment("exam", result)
}

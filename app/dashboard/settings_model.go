package dashboard

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"apollobar/internal/model"
	"apollobar/internal/problem"
)

type examView struct {
	Right, Of              int
	FalseYes, Missed, Lost []model.Marked
}

// inModelForm turns the cures that name config.yaml or a command to the form's fields and buttons.
var inModelForm = strings.NewReplacer(
	"the model's url and name", "“Address” and “Model”", "the model's url", "“Address”", "the url", "“Address”",
	"the model's key", "“API key”", "the model's timeout", "“Timeout”", "calls_per_day", "“Calls a day”",
	"same context in config.yaml", "same “Context” here", "redirects to in config.yaml", "redirects to in “Address”", " in config.yaml", "",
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
	o, _, _ := s.exams.Do(s.digest(fmt.Sprint(settings)), func() (any, error) { return s.examine(r.Context(), settings), nil })
	return o.(outcome)
}

func (s *settingsSite) examine(ctx context.Context, settings model.Settings) outcome {
	report, err := model.New(settings, s.dispatcher.Home()).Exam(ctx, nil)
	if err != nil {
		return modelTrouble(err)
	}
	return s.fragment("exam", examView{
		Right: len(report.With(model.Right)), Of: len(report.Marked),
		FalseYes: report.With(model.FalseYes), Missed: report.With(model.Missed), Lost: report.With(model.Failed),
	})
}

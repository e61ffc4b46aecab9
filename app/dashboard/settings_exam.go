package dashboard

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/singleflight"

	"apollobar/internal/files/config"
	"apollobar/internal/model"
	"apollobar/internal/problem"
	"apollobar/internal/system/home"
)

// score is how a model did in the exam, or is doing.
type score struct {
	Model string
	// UnderWay says that Of counts only the questions so far, and Error that they came to no end.
	UnderWay               bool
	Error                  string
	Right, Of              int
	FalseYes, Missed, Lost []model.Marked
}

// Usable counts the replies that say anything of the model's judgement.
func (s score) Usable() int { return s.Of - len(s.Lost) }

// exams keeps each model's last score, since its calls are spent whether or not the page that asked is still open.
type exams struct {
	// running lets a second press join the exam that is under way.
	running singleflight.Group
	mu      sync.Mutex
	scores  map[candidate]score
}

// candidate is what a score holds for. A key is left out, since saving one replaces it with its name.
type candidate struct {
	url, name, run string
	context        int
}

func candidateOf(s model.Settings) candidate { return candidate{s.URL, s.Name, s.Run, s.Context} }

func (e *exams) scoreOf(settings model.Settings) *score {
	e.mu.Lock()
	defer e.mu.Unlock()
	if s, found := e.scores[candidateOf(settings)]; found {
		return &s
	}
	return nil
}

func (e *exams) note(settings model.Settings, s score) score {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.scores == nil {
		e.scores = map[candidate]score{}
	}
	s.Model = modelName(settings)
	e.scores[candidateOf(settings)] = s
	return s
}

func (e *exams) take(ctx context.Context, settings model.Settings, dir home.Dir) score {
	result, _, _ := e.running.Do(fmt.Sprint(candidateOf(settings)), func() (any, error) {
		if used, _ := model.CallsToday(dir); settings.CallsPerDay-used < model.ExamCalls() {
			return score{Error: modelTrouble(problem.Of("", "the exam takes about %d calls, and %d of today's are left; raise the model's calls_per_day, or wait until midnight",
				model.ExamCalls(), max(settings.CallsPerDay-used, 0))).Text}, nil
		}
		progress := e.note(settings, score{UnderWay: true})
		report, err := model.New(settings, dir).Exam(ctx, func(model.Marked) {
			progress.Of++
			e.note(settings, progress)
		})
		if err != nil {
			return e.note(settings, score{Error: modelTrouble(err).Text}), nil
		}
		return e.note(settings, score{
			Right: len(report.With(model.Right)), Of: len(report.Marked),
			FalseYes: report.With(model.FalseYes), Missed: report.With(model.Missed), Lost: report.With(model.Failed),
		}), nil
	})
	return result.(score)
}

// examOffer is what the model's form says of the exam before it is taken.
type examOffer struct {
	Questions, Calls int
	// Last is the saved model's.
	Last *score
}

func (s *settingsSite) examOffer(c *config.Config) examOffer {
	offer := examOffer{Questions: len(model.Cases()), Calls: model.ExamCalls()}
	if settings, err := c.Model(); err == nil {
		offer.Last = s.exams.scoreOf(settings)
	}
	return offer
}

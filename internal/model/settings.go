package model

import (
	"net/url"
	"time"

	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/secret"
)

// exampleName is the model that is recommended, as Ollama calls it. The plain qwen3:4b cannot stop thinking.
const exampleName = "qwen3:4b-instruct"

const (
	exampleURL = "http://127.0.0.1:11434/v1"
	// minContext holds the instructions, an answer, and one passage with its surroundings.
	minContext = 2048
)

// Settings are the keys under model in config.yaml, with any references to secrets as written.
type Settings struct {
	URL  string `yaml:"url" label:"Address" example:"http://127.0.0.1:11434/v1" help:"The base of an OpenAI-compatible API. The text of a watch that asks is sent there." is:"required,address"`
	Name string `yaml:"name" label:"Model" example:"qwen3:4b-instruct" help:"What the server calls it." is:"required"`
	Key  string `yaml:"key" label:"API key" example:"sk-example" help:"For a hosted model." is:"secret"`
	Run  string `yaml:"run" label:"Command" example:"llm -n" help:"Takes the prompt on its input, and prints the answer." is:"fileonly"`

	Context     int           `yaml:"context" label:"Context" example:"4096" help:"The tokens in a prompt and its answer together." is:"rare"`
	CallsPerDay int           `yaml:"calls_per_day" label:"Calls a day" example:"200" help:"For all watches together." is:"rare"`
	Timeout     time.Duration `yaml:"timeout" label:"Timeout" example:"2m" help:"For one call." is:"rare"`
}

// Defaults are the settings before any is read. They name no model.
func Defaults() Settings {
	return Settings{Context: 4096, CallsPerDay: 200, Timeout: 2 * time.Minute}
}

// Unset is the error of a question that has no model to go to.
func Unset() error {
	// The spaces keep the example from being read as a key of watches.yaml.
	return unavailable(`no model is set; add yours to config.yaml, as in model: { url: %q, name: %q }, or set it up in Settings`, exampleURL, exampleName)
}

// Unusable is the error of a question whose model has a mistake in its settings.
func Unusable(mistake error) error {
	p := *problem.From(mistake)
	p.Class, p.Key = classModel, "" // a key of the model's would be taken for the watch's
	return p.Wrapping(ErrUnavailable)
}

// Validate returns the first mistake in s, as a *problem.Problem.
func (s *Settings) Validate() error {
	switch {
	case s.URL == "" && s.Run == "":
		return problem.Of("url", "it has neither url nor run; add url, such as %s, and name", exampleURL)
	case s.Run != "" && s.URL+s.Name+s.Key != "":
		return problem.Of("run", "run goes with none of url, name and key; keep either the command or the server")
	case s.Context < minContext:
		return problem.Of("context", "a context of %d tokens is too small; give at least %d", s.Context, minContext)
	case s.CallsPerDay < 1:
		return problem.Of("calls_per_day", "calls_per_day allows no call; give 1 or more")
	case s.Run != "":
		return nil
	case !plain.IsWebLink(s.URL):
		return problem.Of("url", "url is not an http or https address; write it like %s", exampleURL)
	case s.Name == "":
		return problem.Of("name", `it has no name; add name, with what the server calls the model, such as %q`, exampleName)
	}
	return nil
}

// Destination says where a text is sent, without any credentials.
func (s *Settings) Destination() string {
	if s.Run != "" {
		return "the command " + plain.Line(plain.Redact(s.Run), 60)
	}
	return s.Name + " at " + s.host()
}

func (s *Settings) host() string {
	if u, err := url.Parse(secret.Replace(s.URL, plain.Hidden)); err == nil && u.Host != "" {
		return u.Host
	}
	return plain.Hidden
}

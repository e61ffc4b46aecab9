package dashboard

import (
	"context"
	"net/http"
	"net/url"
	"sync"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
	"apollobar/internal/mac/launchd"
)

const (
	settingsPath = "/settings"
	welcomePath  = "/welcome"
	modelPath    = settingsPath + "/model"
)

func channelPath(name string) string { return settingsPath + "/channel/" + url.PathEscape(name) }

// settingsSite is the part of the site that writes config.yaml.
type settingsSite struct {
	*site
	// editing is held from reading the file to saving it, and guards lastSave.
	editing  sync.Mutex
	lastSave lastSave
	exams    exams
}

func (site *site) routeSettings(mux *http.ServeMux) {
	s := &settingsSite{site: site}
	mux.HandleFunc("GET "+settingsPath, s.withConfig(s.settingsPage))
	mux.HandleFunc("GET "+welcomePath, s.withConfig(s.welcomePage))
	for _, path := range []string{settingsPath + "/add/{type}", settingsPath + "/channel/{name}", modelPath} {
		mux.HandleFunc("GET "+path, s.withConfig(s.entryPage))
		mux.HandleFunc("POST "+path+"/test", s.command(s.testEntry))
		mux.HandleFunc("POST "+path+"/save", s.edit(s.saveEntry))
		mux.HandleFunc("POST "+path+"/remove", s.edit(s.removeEntry))
	}
	mux.HandleFunc("POST "+modelPath+"/exam", s.command(s.examineModel))
	mux.HandleFunc("POST "+settingsPath+"/channel/{name}/move", s.command(s.moveWaiting))
	mux.HandleFunc("POST "+settingsPath+"/channel/{name}/{role}/{state}", s.edit(setRole))
	mux.HandleFunc("POST "+settingsPath+"/login/{state}", s.command(s.setLogin))
	mux.HandleFunc("POST "+settingsPath+"/topic", s.command(s.drawTopic))
}

func (s *settingsSite) openConfig() (*config.Editor, error) {
	return config.Edit(s.dispatcher.Home().Config())
}

func (s *settingsSite) withConfig(build func(*http.Request, *config.Editor, dispatcher.Snapshot) page) http.HandlerFunc {
	return s.servePage(func(r *http.Request, snapshot dispatcher.Snapshot) page {
		file, err := s.openConfig()
		if err != nil {
			return explanationPage(http.StatusConflict, "Settings cannot be shown", sentence(err.Error()))
		}
		return build(r, file, snapshot)
	})
}

// edit serves a POST that changes config.yaml. It is saved unless the outcome is a failure.
func (s *settingsSite) edit(change func(*http.Request, *config.Editor) outcome) http.HandlerFunc {
	return s.command(func(r *http.Request) outcome {
		s.editing.Lock()
		defer s.editing.Unlock()
		file, err := s.openConfig()
		if err != nil {
			return refused(http.StatusConflict, err.Error())
		}
		defer file.Close(context.WithoutCancel(r.Context()))
		request := r.URL.Path + "?" + r.PostForm.Encode()
		if s.lastSave.digest == s.digest(request, file.Text()) {
			return s.lastSave.outcome
		}
		o := change(r, file)
		if o.Failed {
			return o
		}
		if err := file.Save(); err != nil {
			return refused(http.StatusConflict, err.Error())
		}
		s.dispatcher.SettingsSaved()
		s.lastSave = lastSave{s.digest(request, file.Text()), o}
		return o
	})
}

// lastSave answers a second press of the same button as the first was answered.
type lastSave struct {
	// digest is of the request, and of the file as it left it.
	digest  string
	outcome outcome
}

func noSuchSwitch() outcome {
	return refused(http.StatusNotFound, "Settings has no such switch; reload the page")
}

// switchState reads the state that a switch asks for. It never says "the other one", so it is safe to send twice.
func switchState(r *http.Request) (on, ok bool) {
	state := r.PathValue("state")
	return state == "on", state == "on" || state == "off"
}

func setRole(r *http.Request, file *config.Editor) outcome {
	role := config.Role(r.PathValue("role"))
	on, ok := switchState(r)
	if !ok || role != config.Notify && role != config.Fallback {
		return noSuchSwitch()
	}
	channel, err := file.Channel(r.PathValue("name"))
	if err == nil || !on {
		err = file.SetRole(role, channel.Name, on)
	}
	if err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	return outcome{}
}

func (s *settingsSite) setLogin(r *http.Request) outcome {
	on, ok := switchState(r)
	if !ok || !launchd.Supported() {
		return noSuchSwitch()
	}
	if err := launchd.SetStartAtLogin(s.dispatcher.Home(), on); err != nil {
		return refused(http.StatusConflict, err.Error())
	}
	return outcome{}
}

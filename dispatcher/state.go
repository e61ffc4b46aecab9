package dispatcher

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/store"
)

// stateVersion is raised, with a migration, by any change that an older release would misread.
const stateVersion = 3

// state is the content of watches_state.json. Each part is handed to the type that owns it.
type state struct {
	Version int `json:"version"`
	// Serial counts the saves.
	Serial int `json:"serial"`
	storedRecords
	outbox.Stored
	storedFaults
	storedFiles
	storedRequests

	LastCheck time.Time `json:"last_check,omitzero"`
	Gap       *Gap      `json:"gap,omitempty"`
	// Pause is the latest pause of all.
	Pause *pause `json:"pause,omitempty"`
}

func newState() *state {
	s := &state{Version: stateVersion}
	s.Watches, s.Faults = map[string]*record{}, map[string]*faultMemo{}
	return s
}

// NewerThan goes by the last check in version 1, which had no serial.
func (s *state) NewerThan(other *state) bool {
	return cmp.Or(s.Serial-other.Serial, s.LastCheck.Compare(other.LastCheck)) > 0
}

func decodeState(content []byte) (*state, error) {
	var s state
	s.Faults = map[string]*faultMemo{}
	// Unmarshal goes on past a field of the wrong type, so a newer version is still seen.
	err := json.Unmarshal(content, &s)
	switch {
	case s.Version > stateVersion:
		return nil, fmt.Errorf("%w (version %d, and this one reads %d)", store.ErrNewer, s.Version, stateVersion)
	case err != nil:
		return nil, err
	case s.Version < 1 || !s.wellFormed():
		return nil, errors.New("parts of it are missing")
	}
	return &s, nil
}

// wellFormed rejects JSON that parses but that no dispatcher wrote.
func (s *state) wellFormed() bool {
	for _, r := range s.Watches {
		if r == nil || r.Unread && r.News == nil && r.Rest == "" {
			return false
		}
	}
	for _, memo := range s.Faults {
		if memo == nil {
			return false
		}
	}
	return s.Watches != nil && s.Faults != nil && s.WellFormed()
}

// upgrade changes an older version in memory only. It reaches the disk as any change does, whole or not at all.
func (s *state) upgrade(texts *store.Folder) {
	from := s.Version
	if s.Version = stateVersion; from > 1 { // version 3 only adds to 2
		return
	}
	s.UpgradeFromVersion1()
	for _, r := range s.Watches {
		r.Text, r.Memory = fileBaseline(texts, r.Memory)
		r.Invalid = strings.HasPrefix(r.LastError, "watches.yaml line") // version 1 said so only in words
	}
	for _, m := range s.Messages {
		if r := s.Watches[m.Watch]; r != nil && r.News != nil && r.News.Key != m.Key {
			r.EarlierNews = appendCapped(r.EarlierNews, m.News, keptNews-1)
		}
	}
}

// save writes the next serial.
func (s *state) save(to *store.Store) error {
	texts, history := store.Names{}, store.Names{}
	packed := make(map[string]json.RawMessage, len(s.Watches))
	for id, r := range s.Watches {
		var err error
		if packed[id], err = r.pack(to.History); err != nil {
			return err
		}
		history[r.Rest] = true
		r.nameTexts(texts)
	}
	s.Serial++
	content, err := json.Marshal(struct {
		*state
		Watches map[string]json.RawMessage `json:"watches"`
	}{s, packed})
	if err != nil {
		return err
	}
	return to.Save(content, texts, history)
}

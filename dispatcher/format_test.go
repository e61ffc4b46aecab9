package dispatcher

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"apollobar/dispatcher/internal/store"
	"apollobar/internal/files/config"
	"apollobar/internal/sender"
	"apollobar/internal/system/home"
	"apollobar/notifiers"
)

// version1 is a copy of a folder whose dispatcher was killed with two sends under way.
func version1(t *testing.T) home.Dir {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	return home.Dir(dir)
}

func readState(t *testing.T, path string) *state {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := decodeState(content)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// wantWithin fails unless each value of the JSON old stands at the same place in now.
func wantWithin(t *testing.T, place string, old, now json.RawMessage) {
	t.Helper()
	var oldFields, fields map[string]json.RawMessage
	var oldItems, items []json.RawMessage
	switch {
	case json.Unmarshal(old, &oldFields) == nil && json.Unmarshal(now, &fields) == nil:
		for key, value := range oldFields {
			if key != "version" && key != "next_attempt" { // which now follows from the last attempt
				wantWithin(t, place+"."+key, value, fields[key])
			}
		}
	case json.Unmarshal(old, &oldItems) == nil && json.Unmarshal(now, &items) == nil && len(items) == len(oldItems):
		for i := range items {
			wantWithin(t, fmt.Sprint(place, ".", i), oldItems[i], items[i])
		}
	case !bytes.Equal(old, now):
		t.Errorf("%s was %s and is %s", place, old, now)
	}
}

// dyingDisk stands for a kill after so many files were written, in the middle of the next.
type dyingDisk struct{ files int }

var errKilled = errors.New("killed")

func (d *dyingDisk) Add(folder string, files map[string][]byte) error {
	for path, content := range files {
		if d.files--; d.files < 0 {
			return errors.Join(errKilled, store.RealDisk{}.Add(folder, map[string][]byte{path: content[:len(content)/2]}))
		}
		if err := (store.RealDisk{}).Add(folder, map[string][]byte{path: content}); err != nil {
			return err
		}
	}
	return nil
}

func (d *dyingDisk) Replace(content []byte, paths ...string) error {
	for _, path := range paths {
		if d.files--; d.files < 0 {
			return errKilled
		}
		if err := (store.RealDisk{}).Replace(content, path); err != nil {
			return err
		}
	}
	return nil
}

func TestVersion1MigratesWholeEvenIfKilledHalfway(t *testing.T) {
	for files, killed := 0, true; killed; files++ {
		dir := version1(t)
		original, err := os.ReadFile(dir.State())
		if err := errors.Join(err, os.WriteFile(dir.Mirror(), original, 0o600)); err != nil {
			t.Fatal(err)
		}
		reopen := func(disk store.Disk) *Dispatcher {
			w := realWorld(dir)
			w.disk = disk
			return load(dir, Options{}, w, nil)
		}
		d := reopen(&dyingDisk{files})
		killed = d.state.save(d.store) != nil
		if !killed && files < 5 {
			t.Errorf("the migration wrote only %d files", files)
		}
		d = reopen(store.RealDisk{})
		if err := d.state.save(d.store); err != nil || readState(t, dir.Mirror()).Version != stateVersion {
			t.Fatalf("after a kill at file %d: %v", files, err)
		}

		d = reopen(nil)
		for id, r := range d.state.Watches {
			if r.Memory, err = r.recall(d.store.Texts); err != nil {
				t.Errorf("after a kill at file %d, %s has lost its text: %v", files, id, err)
			}
		}
		migrated, _ := json.Marshal(d.state)
		wantWithin(t, fmt.Sprint("after a kill at file ", files, ", state"), original, migrated)
		if faults := d.Snapshot().Faults; len(faults) > 0 {
			t.Errorf("after a kill at file %d: %v", files, faults)
		}
	}
}

// listener reads real receipts, and takes every message itself.
type listener struct {
	*sender.Runner
	mu    sync.Mutex
	heard []string
}

func (l *listener) Send(_ sender.Receipt, channel string, _ time.Duration, m notifiers.Message) notifiers.Result {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.heard = append(l.heard, fmt.Sprintf("%s: %s", channel, m.Title))
	return accepted
}

func TestVersion1FolderCarriesOn(t *testing.T) {
	dir := version1(t)
	t.Setenv("HOME", string(dir))
	if err := os.WriteFile(filepath.Join(string(dir), "date.txt"), []byte("May 5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	stored := readState(t, dir.State())
	channels := &listener{Runner: sender.NewRunner(dir)}
	w := realWorld(dir)
	w.senders = channels
	w.now = func() time.Time { return stored.LastCheck.Add(2 * time.Hour) }

	d, err := open(dir, Options{}, w)
	if err != nil {
		t.Fatal(err)
	}
	_, err = d.Do(t.Context(), Request{Action: TickAll})
	snapshot := d.Snapshot()
	if err := errors.Join(err, d.Close()); err != nil {
		t.Fatal(err)
	}

	slices.Sort(channels.heard)
	if want := []string{"down: stuck", "log: changed", "slow: in-doubt" + notifiers.RepeatLabel}; !slices.Equal(channels.heard, want) {
		t.Errorf("sent %q, want %q", channels.heard, want)
	}
	want := map[string]Status{
		"resolved": Retired, "expired": Retired, "retired": Retired, "changed": Retired, "stuck": Retired, "sent": Retired, "in-doubt": Retired,
		"unchanged": Waiting, "feed": Waiting, "still-true": Waiting, "failing": Failing, "invalid": Invalid,
	}
	for _, w := range snapshot.Watches {
		if w.Status != want[w.ID] {
			t.Errorf("%s is %s, want %s", w.ID, w.Status, want[w.ID])
		}
		delete(want, w.ID)
	}
	if len(want) > 0 || len(snapshot.Faults) > 0 {
		t.Errorf("missing %v; faults %v", want, snapshot.Faults)
	}
}

func TestVersion1ChannelsAreSound(t *testing.T) {
	c, err := config.Load(version1(t).Config())
	if err != nil || len(c.Problems) > 0 {
		t.Fatal(err, c)
	}
	for _, name := range []string{"log", "phone", "todo", "push", "hook"} {
		if _, err := c.Channel(name); err != nil {
			t.Error(err)
		}
	}
}

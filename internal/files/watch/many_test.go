package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestOneEditChangesManyEntries(t *testing.T) {
	change := Change{
		Update: map[string]Draft{"b": NewDraft("id", "b", "run", "y"), "e": NewDraft("id", "e", "run", "x", "every", "2h")},
		Remove: []string{"d", "a", "c"},
		Add:    []Draft{NewDraft("id", "a", "run", "z"), NewDraft("id", "f", "run", "z")},
	}
	for before, want := range map[string]string{
		"# mine\r\n- {id: a, run: x}\r\n- id: b # kept\r\n  run: x\r\n- id: c\r\n  run: x\r\n# also\r\n- id: d\r\n- id: e\r\n  run: x": "# mine\r\n- id: b # kept\r\n  run: y\r\n# also\r\n- id: e\r\n  run: x\r\n  every: 2h\r\n- id: a\r\n  run: z\r\n- id: f\r\n  run: z",
		`[{"id": "a"}, {"id": "b", "run": "x"}, {"id": "c"}, {"id": "d"}, {"id": "e", "run": "x"}]`:                                    `[{"id": "b", "run": "y"}, {"id": "e", "run": "x", "every": "2h"}, {"id": "a", "run": "z"}, {"id": "f", "run": "z"}]`,
	} {
		path := filepath.Join(t.TempDir(), "watches.yaml")
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		refused := change
		refused.Add = append(refused.Add[:2:2], NewDraft("id", "f", "run", "twice"))
		if err := Edit(path, refused); err == nil || !strings.Contains(err.Error(), `"f"`) {
			t.Errorf("an id that comes twice gave %v", err)
		}
		err := Edit(path, change)
		if got, _ := os.ReadFile(path); err != nil || strings.ReplaceAll(string(got), "'y'", "y") != want {
			t.Errorf("got %q, %v\nwant %q", got, err, want)
		}
	}
}

// The bytes that are allocated stand for the work, and do not depend on the machine.
func TestAnEditOfEveryEntryGrowsLinearly(t *testing.T) {
	for _, start := range []string{"", `[{"id": "first", "run": "x"}]`} {
		cost := func(n int) uint64 {
			path := filepath.Join(t.TempDir(), "watches.yaml")
			add, update, remove := Change{}, Change{Update: map[string]Draft{}}, Change{}
			for i := range n {
				id := fmt.Sprint("w", i)
				add.Add, remove.Remove = append(add.Add, NewDraft("id", id, "run", "x")), append(remove.Remove, id)
				update.Update[id] = NewDraft("id", id, "run", "x", "notify", "phone")
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for _, err := range []error{os.WriteFile(path, []byte(start), 0o600), Edit(path, add), Edit(path, update), Edit(path, remove)} {
				if err != nil {
					t.Fatal(err)
				}
			}
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := cost(250), cost(2000); large > 10*small {
			t.Errorf("eight times the entries cost %d times as much", large/small)
		}
	}
}

package lease

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"apollobar/internal/system/home"
)

func claim(t *testing.T, dir home.Dir) *Lease {
	t.Helper()
	l, err := Claim(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Release)
	return l
}

func publish(t *testing.T, dir home.Dir) {
	t.Helper()
	if err := os.WriteFile(dir.Endpoint(), nil, 0o600); err != nil {
		t.Fatal(err)
	}
}

func isPublished(dir home.Dir) bool {
	_, err := os.Stat(dir.Endpoint())
	return err == nil
}

func TestAFolderHasOneAgentAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := home.Dir(t.TempDir())
		first := claim(t, dir)
		first.Ready()
		publish(t, dir)
		if _, err := Claim(dir); !errors.Is(err, ErrRunning) {
			t.Fatalf("a second claim gave %v", err)
		}
		if pid, ok := Holder(dir); !ok || pid != os.Getpid() || Starting(dir) || !isPublished(dir) {
			t.Errorf("after a refused claim: holder %d, %v, starting %v, published %v", pid, ok, Starting(dir), isPublished(dir))
		}
		if first.Release(); Held(dir) || Abandoned(dir) {
			t.Errorf("after Release: held %v, abandoned %v", Held(dir), Abandoned(dir))
		}
		claim(t, dir)
	})
}

func TestAnAgentIsStartingUntilItIsReady(t *testing.T) {
	dir := home.Dir(t.TempDir())
	l := claim(t, dir)
	if !Starting(dir) {
		t.Error("not starting before Ready")
	}
	if l.Ready(); Starting(dir) || !Held(dir) {
		t.Errorf("after Ready: starting %v, held %v", Starting(dir), Held(dir))
	}
}

func TestLookingCreatesNothing(t *testing.T) {
	parent := t.TempDir()
	for _, dir := range []home.Dir{home.Dir(parent), home.Dir(filepath.Join(parent, "absent"))} {
		if Held(dir) || Starting(dir) || Abandoned(dir) {
			t.Errorf("%s seems to have had an agent", dir)
		}
	}
	if made, err := os.ReadDir(parent); err != nil || len(made) > 0 {
		t.Errorf("got %v, %v", made, err)
	}
}

func TestAFolderIsAbandonedFromADeathUntilTheNextClaim(t *testing.T) {
	dir := home.Dir(t.TempDir())
	l := claim(t, dir)
	l.Ready()
	if publish(t, dir); Abandoned(dir) {
		t.Error("abandoned while its agent runs")
	}
	if _ = l.alive.Close(); !Abandoned(dir) { // as the end of its process would
		t.Error("not abandoned after its agent died")
	}
	if claim(t, dir); Abandoned(dir) || isPublished(dir) {
		t.Error("the dead agent's endpoint is still there")
	}
}

func TestReleaseLeavesAFolderThatReplacedOursAlone(t *testing.T) {
	dir := home.Dir(filepath.Join(t.TempDir(), "apollo"))
	old := claim(t, dir)
	if err := os.Rename(string(dir), string(dir)+".old"); err != nil {
		t.Fatal(err)
	}
	claim(t, dir)
	publish(t, dir)
	if old.Release(); !Held(dir) || !isPublished(dir) {
		t.Errorf("held %v, published %v", Held(dir), isPublished(dir))
	}
}

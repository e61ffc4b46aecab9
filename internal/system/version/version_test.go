package version

import "testing"

func TestString(t *testing.T) {
	t.Cleanup(func() { stamped = "" })
	for stamp, want := range map[string]string{"v1.2.0": "1.2.0", "4c3badb-dirty": "4c3badb-dirty", "": "dev"} {
		stamped = stamp
		if got := String(); got != want {
			t.Errorf("stamped %q: got %q, want %q", stamp, got, want)
		}
	}
}

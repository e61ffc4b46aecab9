package present

import (
	"slices"
	"testing"

	"apollobar/dispatcher"
)

func TestThingsIsNotOfferedWhereItCannotWork(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	chosen := []dispatcher.Channel{
		{Name: "native", Type: "native"}, {Name: "imessage", Type: "imessage"}, {Name: "todo", Type: "things"}, {Name: "things", Type: "things", Default: true},
	}
	if got := OfferedChannels(append(chosen, dispatcher.Channel{Name: "things", Type: "things"})); !slices.Equal(got, chosen) {
		t.Errorf("got %v", got)
	}
}

package dashboard

import (
	"strconv"

	"apollobar/dispatcher"
)

func freeID(wanted string, watches []dispatcher.Watch) string {
	taken := make(map[string]bool, len(watches))
	for i := range watches {
		taken[watches[i].ID] = true
	}
	id := wanted
	for n := 2; taken[id]; n++ {
		id = wanted + "-" + strconv.Itoa(n)
	}
	return id
}

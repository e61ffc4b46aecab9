package dashboard

import (
	"net/url"
	"path"
	"strconv"
	"strings"

	"apollobar/dispatcher"
)

// addressWords are the site and the page's name, never the credentials or the query.
func addressWords(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	page := path.Base(u.Path)
	return hostOf(address) + " " + strings.TrimSuffix(page, path.Ext(page))
}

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

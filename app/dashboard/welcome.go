package dashboard

import (
	"net/http"
	"slices"

	"apollobar/dispatcher"
	"apollobar/internal/files/config"
)

type welcomeView struct {
	// Added are the channels that have an entry and get the news.
	Added   []channelRow
	Offers  []channelOffer
	Login   login
	Watches int
}

func (s *settingsSite) welcomePage(_ *http.Request, file *config.Editor, snapshot dispatcher.Snapshot) page {
	return page{template: "first-launch", frame: frame{Title: "Welcome"}, content: welcomeView{
		Added:  slices.DeleteFunc(channelRows(file.Config, nil), func(row channelRow) bool { return !row.Saved || !row.Notify }),
		Offers: channelOffers(), Login: loginNow(), Watches: len(snapshot.Watches),
	}}
}

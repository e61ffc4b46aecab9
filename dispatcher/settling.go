package dispatcher

import (
	"cmp"
	"reflect"
	"time"

	"apollobar/internal/files/config"
)

// channelSettleTime is longer than settleTime, since a half-typed channel can be
// valid and take a message, which is then lost.
const channelSettleTime = 30 * time.Second

// channelEdits follows the edits of config.yaml that an agent sees.
type channelEdits struct {
	// trusted is the last reading that stood still, and latest takes its place at stillAt, on the monotonic clock.
	trusted, latest *config.Config
	stillAt         time.Time
}

// holdEditedChannels is for each new reading of config.yaml.
func (d *Dispatcher) holdEditedChannels() {
	edits, read := &d.channelEdits, d.files.config
	if !time.Now().Before(edits.stillAt) {
		edits.trusted = cmp.Or(edits.latest, read) // the first reading is no edit
	}
	if edits.latest, edits.stillAt = read, time.Now().Add(channelSettleTime); d.files.configErr != nil {
		edits.latest = edits.trusted
	}
	var edited []string
	for _, channel := range read.Channels() {
		if was, _ := edits.trusted.Channel(channel.Name); channel.Err == nil && !reflect.DeepEqual(was.Notifier, channel.Notifier) {
			edited = append(edited, channel.Name)
		}
	}
	d.outbox.Hold(edited, edits.stillAt)
}

// SettingsSaved is Refresh for a form that has saved config.yaml, whose channels are whole and need not wait.
func (d *Dispatcher) SettingsSaved() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.refresh()
	d.channelEdits = channelEdits{latest: d.channelEdits.latest}
	d.outbox.Hold(nil, time.Time{})
	d.requestStep()
}

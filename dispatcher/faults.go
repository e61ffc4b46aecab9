package dispatcher

import (
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"apollobar/dispatcher/internal/outbox"
	"apollobar/dispatcher/internal/store"
	"apollobar/internal/plain"
	"apollobar/internal/problem"
	"apollobar/internal/system/clock"
)

// Keys of faults.
const (
	StateFault    = "state"
	WatchesFault  = "watches"
	ConfigFault   = "config"
	RestoredFault = "restored"
	savingFault   = "saving"
	lostFault     = "lost"
	overdueFault  = "overdue"
	// modelFault is also the Cause of a check that failed because of the model.
	modelFault = "model"
)

// DeletedWatch is the class of the fault for stuck news whose watch is no longer in watches.yaml.
const DeletedWatch = "deleted watch"

const dismissCure = "dismiss this in the menu or with `apollo-watch dismiss --faults`"

type storedFaults struct {
	Faults map[string]*faultMemo `json:"faults,omitempty"`
	// Restored says that the mirror had to stand in for the state.
	Restored *restored `json:"restored,omitempty"`
	// Lost lists the watches whose file of text or history was missing or damaged.
	Lost []string `json:"lost,omitempty"`
}

type restored struct {
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

// faultMemo limits a fault to one alert, and a fault that comes and goes to one a day.
type faultMemo struct {
	// Open says that the present occurrence has had its alert.
	Open   bool      `json:"open,omitempty"`
	ToldAt time.Time `json:"told_at,omitzero"`
}

// faults keeps the trouble that only it knows of, and raises one alert for each fault.
type faults struct {
	stored  *storedFaults
	changes *store.Changes
	outbox  *outbox.Outbox
	log     *slog.Logger
	// reported holds the faults that others found, by key.
	reported map[string]error
}

func newFault(key string, err error) Fault {
	return Fault{Key: key, Text: err.Error(), Problem: problem.From(err)}
}

func dismissible(key string, p *problem.Problem) Fault {
	fault := newFault(key, p)
	fault.Dismissible = true
	return fault
}

func (f *faults) noteRestored(text string, now time.Time) {
	f.stored.Restored = &restored{At: now, Text: text}
	delete(f.stored.Faults, RestoredFault)
	f.changes.Now()
}

// noteLoss has an alert that is still in its window written again. After one that was sent, the fault shows for a further day.
func (f *faults) noteLoss(id string, now time.Time) {
	if len(f.stored.Lost) == 0 || f.outbox.Unraise(outbox.AboutFault(lostFault)) {
		delete(f.stored.Faults, lostFault)
	} else if memo := f.stored.Faults[lostFault]; memo != nil {
		memo.ToldAt = now
	}
	if !slices.Contains(f.stored.Lost, id) {
		f.stored.Lost = append(f.stored.Lost, id)
	}
	f.changes.Soon()
}

// own lists what others reported, and the mishaps that are over, each until a day after its alert.
func (f *faults) own(now time.Time) (own []Fault) {
	recent := func(key string) bool {
		told := f.stored.Faults[key]
		return told == nil || now.Sub(told.ToldAt) < clock.Day
	}
	if r := f.stored.Restored; r != nil && recent(RestoredFault) {
		cause := strings.TrimSuffix(r.Text, "; "+dismissCure) // version 1 stored the two together
		own = append(own, dismissible(RestoredFault, &problem.Problem{Cause: cause, Cure: dismissCure}))
	}
	if len(f.stored.Lost) > 0 && recent(lostFault) {
		own = append(own, dismissible(lostFault, problem.New(lostFault,
			"the stored text or history of %s was lost, so a change or a new item may have been missed, and earlier news cannot be shown",
			plain.Line(strings.Join(f.stored.Lost, ", "), 200)).WithCure("look at the page yourself, then %s", dismissCure)))
	}
	for _, key := range slices.Sorted(maps.Keys(f.reported)) {
		own = append(own, newFault(key, f.reported[key]))
	}
	return own
}

// dismiss clears the mishap with key, or without one, all of them.
func (f *faults) dismiss(key string) {
	if key == "" || key == RestoredFault {
		f.stored.Restored = nil
	}
	if key == "" || key == lostFault {
		f.stored.Lost = nil
	}
	f.changes.Routine()
}

// alert takes back the alerts of faults that are over. With tell, it raises those of the active ones.
func (f *faults) alert(active []Fault, tell bool, now time.Time) {
	for key, memo := range f.stored.Faults {
		if slices.ContainsFunc(active, func(fault Fault) bool { return fault.Key == key }) {
			continue
		}
		if unseen := memo.Open && f.outbox.Withdraw(outbox.AboutFault(key)); unseen || !clock.Within(clock.Day, memo.ToldAt, now) {
			delete(f.stored.Faults, key)
		}
		if memo.Open {
			memo.Open = false
			f.dismiss(key)
		}
	}
	for _, fault := range active {
		memo := f.stored.Faults[fault.Key]
		if !tell || fault.Key == savingFault || memo != nil && (memo.Open || clock.Within(clock.Day, memo.ToldAt, now)) {
			continue
		}
		f.log.Error("fault", "detail", fault.Text)
		f.stored.Faults[fault.Key] = &faultMemo{Open: true, ToldAt: now}
		f.outbox.Raise(outbox.Alert{About: outbox.AboutFault(fault.Key), Title: outbox.FaultTitle, Text: fault.Text})
	}
}

// ReportFault shows trouble that the caller found as a fault, until it is
// reported again under the same key with a nil error.
func (d *Dispatcher) ReportFault(key string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.faults.reported[key] = err; err == nil {
		delete(d.faults.reported, key)
	}
	d.requestStep()
}

func (d *Dispatcher) reportLoss(id, what string) {
	d.records.event(id, "lost", what)
	d.faults.noteLoss(id, d.now())
}

// activeFaults are those that raise an alert.
func (d *Dispatcher) activeFaults() (active []Fault) {
	add := func(key string, err error) {
		if err != nil {
			active = append(active, newFault(key, err))
		}
	}
	add(StateFault, d.halted)
	if d.lock != nil && d.lock.lost {
		add(savingFault, errLockLost)
	} else {
		add(savingFault, d.changes.Err())
	}
	add(WatchesFault, d.files.watchesErr)
	if err := d.files.configErr; err != nil {
		p := *problem.From(err)
		p.Cause += ", so messages wait"
		add(ConfigFault, &p)
	}
	for _, err := range d.files.config.Problems {
		add(ConfigFault, err)
	}
	add(modelFault, d.records.modelTrouble(d.files.byID))
	if d.schedule.LongestWait() >= starvedAfter {
		add(overdueFault, problem.New(overdueFault, "checks have waited over ten minutes for their turn").
			WithCure("give the slow watches a longer {every} or a shorter {timeout}"))
	}
	return append(active, d.faults.own(d.now())...)
}

// stuckWithoutWatch lists the news that is stuck, and has no entry to turn red. The fallback channels already know.
func (d *Dispatcher) stuckWithoutWatch() (stuck []*outbox.Delivery) {
	for _, m := range d.outbox.Messages() {
		if m.IsAlert() || d.files.byID[m.Watch] != nil {
			continue
		}
		if i := slices.IndexFunc(m.Deliveries, (*outbox.Delivery).Stuck); i >= 0 {
			stuck = append(stuck, m.Deliveries[i])
		}
	}
	return stuck
}

func (d *Dispatcher) allFaults() []Fault {
	all := d.activeFaults()
	for _, del := range d.stuckWithoutWatch() {
		m := del.Message()
		p := problem.New("stuck", "the message %q is stuck on %s: %s", m.Title, del.Channel, del.Trouble()).
			WithCure("or move it with `apollo-watch redirect %s CHANNEL`, or %s", del.Channel, dismissCure)
		if m.Watch != "" {
			p = problem.New(DeletedWatch, "news of the deleted watch %s is stuck on %s: %s", m.Watch, del.Channel, del.Trouble()).
				WithCure("or drop it with `apollo-watch remove %s`", m.Watch)
		}
		all = append(all, dismissible(string(outbox.AboutMessage(m.Key)), p))
	}
	return all
}

// Package pace runs tasks a few at a time without letting slow ones hold up the rest.
package pace

import (
	"slices"
	"sync"
	"time"
)

// maxHurry is how many times a lane's patience can be halved.
const maxHurry = 5

// Limits say how many tasks of a Pool run at once.
type Limits struct {
	// Slots is the number of slots in all, and PerLane how many of them one lane may hold.
	Slots, PerLane int
	// Patience is how long a task keeps its slot before it runs on without one.
	// Zero means to the end. It shrinks in a lane whose tasks all hang.
	Patience time.Duration
	// Overdue is the most tasks that may run without a slot.
	Overdue int
}

// Task is work for one lane. Lanes take turns.
type Task struct {
	Lane string
	// Urgent is for work that a person waits for. It has slots of its own.
	Urgent bool
	Run    func()
}

// Pool runs tasks within its Limits. An idle Pool has no goroutine or timer.
type Pool struct {
	limits Limits
	urgent *Pool

	mu      sync.Mutex
	lanes   map[string]*lane
	turns   []*lane // those with a task waiting and room for it
	held    int
	overdue int
	stalled []*run // past their patience, with no room to be overdue
}

type lane struct {
	name    string
	waiting []func()
	held    int
	inTurns bool
	// givenUp counts the slots given up since an overdue task last ended.
	givenUp int
	running int
}

type run struct {
	lane           *lane
	task           func()
	timer          *time.Timer
	overdue, ended bool
}

// New returns an idle Pool.
func New(limits Limits) *Pool { return &Pool{limits: limits, urgent: &Pool{limits: limits}} }

// Add queues tasks and returns at once. A lane's tasks start in the order that
// they came, so later ones can never starve an earlier one.
func (p *Pool) Add(tasks ...Task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, task := range tasks {
		if task.Urgent && p.urgent != nil {
			p.urgent.Add(task)
			continue
		}
		if p.lanes == nil {
			p.lanes = map[string]*lane{}
		}
		l := p.lanes[task.Lane]
		if l == nil {
			l = &lane{name: task.Lane}
			p.lanes[l.name] = l
		}
		l.waiting = append(l.waiting, task.Run)
		p.offerTurn(l)
	}
	p.fill()
}

func (p *Pool) offerTurn(l *lane) {
	if !l.inTurns && len(l.waiting) > 0 && l.held < p.limits.PerLane {
		l.inTurns = true
		p.turns = append(p.turns, l)
	}
}

func (p *Pool) fill() {
	for r := p.next(); r != nil; r = p.next() {
		go p.work(r)
	}
}

// next gives a free slot to the task whose turn it is, if there are both.
func (p *Pool) next() *run {
	if len(p.turns) == 0 || p.held == p.limits.Slots {
		return nil
	}
	l := p.turns[0]
	p.turns, l.inTurns = p.turns[1:], false
	r := &run{lane: l, task: l.waiting[0]}
	l.waiting[0], l.waiting = nil, l.waiting[1:]
	l.held++
	l.running++
	p.held++
	p.offerTurn(l)
	if p.limits.Patience > 0 {
		rounds := (l.givenUp + p.limits.PerLane - 1) / p.limits.PerLane
		hurry := min(max(rounds, p.overdue/p.limits.Slots), maxHurry)
		r.timer = time.AfterFunc(p.limits.Patience>>hurry, func() { p.losePatience(r) })
	}
	return r
}

// work goes on to further tasks, which saves growing a new stack for each.
func (p *Pool) work(r *run) {
	for r != nil {
		r.task()
		r = p.end(r)
	}
}

func (p *Pool) losePatience(r *run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !r.ended {
		p.stalled = append(p.stalled, r)
		p.giveUpSlots()
		p.fill()
	}
}

func (p *Pool) giveUpSlots() {
	for len(p.stalled) > 0 && p.overdue < p.limits.Overdue {
		r := p.stalled[0]
		p.stalled = slices.Delete(p.stalled, 0, 1)
		r.overdue = true
		r.lane.givenUp++
		p.overdue++
		p.release(r.lane)
	}
}

func (p *Pool) release(l *lane) {
	l.held--
	p.held--
	p.offerTurn(l)
}

// end accounts for a finished task and returns the next one for its goroutine.
func (p *Pool) end(r *run) *run {
	if r.timer != nil {
		r.timer.Stop()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	l := r.lane
	r.ended = true
	l.running--
	if r.overdue {
		l.givenUp = 0
		p.overdue--
		p.giveUpSlots()
	} else {
		p.stalled = slices.DeleteFunc(p.stalled, func(other *run) bool { return other == r })
		p.release(l)
	}
	if l.running == 0 && len(l.waiting) == 0 {
		delete(p.lanes, l.name)
		if len(p.lanes) == 0 {
			p.lanes, p.turns = nil, nil // neither ever shrinks
		}
	}
	following := p.next()
	p.fill()
	return following
}

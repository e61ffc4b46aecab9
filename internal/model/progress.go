package model

import "slices"

// progress is what is known of each passage of a text.
type progress struct {
	passages
	read, toldItems *keySet
	// told has the passages of a page that have been a proof.
	told []bool
}

func recall(ps passages, m Memory) *progress {
	p := &progress{ps, newKeySet(m.Read), newKeySet(m.ToldItems), make([]bool, len(ps))}
	// A proof whose neighbours have changed is known by its words. One that has left the
	// page is forgotten, so that it is news when it comes back.
	stored := decode(m.Told)
	var moved []key
	for ; len(stored) >= 2; stored = stored[2:] {
		if !p.markTold(func(q passage) bool { return q.key == stored[0] }) {
			moved = append(moved, stored[1])
		}
	}
	for _, words := range moved {
		p.markTold(func(q passage) bool { return q.words == words })
	}
	return p
}

// markTold marks the first passage that matches and is not yet marked, if there is one.
func (p *progress) markTold(matches func(passage) bool) bool {
	for i, q := range p.passages {
		if !p.told[i] && matches(q) {
			p.told[i] = true
			return true
		}
	}
	return false
}

// store writes p into m.
func (p *progress) store(m *Memory) {
	current := map[key]bool{}
	var told []key
	for i, q := range p.passages {
		current[q.key], current[keyOf(q.item.ID)] = true, true
		if p.told[i] {
			told = append(told, q.key, q.words)
		}
	}
	m.Read, m.Told, m.ToldItems = p.read.encode(current), encode(told...), p.toldItems.encode(current)
}

func (p *progress) isTold(i int) bool {
	id := p.passages[i].item.ID
	return p.told[i] || id != "" && p.toldItems.has[keyOf(id)]
}

func (p *progress) isUnread(i int) bool { return !p.read.has[p.passages[i].key] && !p.isTold(i) }

// isOpen reports whether passage i may yet be a proof. The others are kept from the
// first call, or the model would quote them again and pass over what is new.
func (p *progress) isOpen(i int) bool { return !p.isTold(i) && !p.read.has[p.doubtKey(i)] }

// doubtKey covers the surroundings, so that a doubt lasts only as long as they do.
func (p *progress) doubtKey(i int) key {
	return p.passages[i].key.with(keyOf(p.text(p.around(span{i, i}))))
}

func (p *progress) markRead(i int) { p.read.add(p.passages[i].key) }

// markDoubted notes a quote that the second call did not take for a proof.
func (p *progress) markDoubted(s span) {
	for i := range s.each {
		p.markRead(i)
		p.read.add(p.doubtKey(i))
	}
}

// markProof notes a proof, which is never among what has been read and proves nothing.
// An item is told whole.
func (p *progress) markProof(s span) {
	id := p.passages[s.first].item.ID
	if id != "" {
		p.toldItems.add(keyOf(id))
	}
	for i := range p.sentences(s).each {
		delete(p.read.has, p.passages[i].key)
		p.told[i] = id == ""
	}
}

// only returns the passages of s that keep allows.
func (p *progress) only(s span, keep func(int) bool) portion {
	var kept portion
	for i := range s.each {
		if keep(i) {
			kept = p.add(kept, i)
		}
	}
	return kept
}

// whole is all of the text.
func (p *progress) whole() portion {
	return p.only(span{0, len(p.passages) - 1}, func(int) bool { return true })
}

func (p *progress) anyOpen(s span) bool { return slices.ContainsFunc(slices.Collect(s.each), p.isOpen) }

func (p *progress) anyTold() bool {
	return slices.ContainsFunc(slices.Collect(span{0, len(p.passages) - 1}.each), p.isTold)
}

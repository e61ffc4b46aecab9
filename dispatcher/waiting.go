package dispatcher

// Waiting lists all that any channel has yet to take, also what belongs to no watch.
func (d *Dispatcher) Waiting() (all []Pending) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, m := range d.outbox.Messages() {
		all = append(all, d.pending(m)...)
	}
	return all
}

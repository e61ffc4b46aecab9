package dispatcher

// markAllRead leaves news unread while some channel has yet to take it.
func (d *Dispatcher) markAllRead() (reply Reply) {
	for _, e := range d.files.entries {
		switch r := d.records.get(e.ID); {
		case r == nil || !r.Unread:
		case len(d.outbox.NewsOf(e.ID)) > 0:
			reply.Kept = append(reply.Kept, e.ID)
		default:
			r.Unread = false
			reply.Changed = append(reply.Changed, e.ID)
			d.changes.Routine()
		}
	}
	return reply
}

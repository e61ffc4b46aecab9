# An appointment before 1 March: each slot that appears, by its date, checked in office hours.
- id: passport-slot
  url: https://example.com/api/slots
  jq: .slots[]
  new_item: true
  earlier_than: 2099-03-01
  cron: "*/10 9-16 * * mon-fri"
  repeat: true

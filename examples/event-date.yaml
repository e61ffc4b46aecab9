# An event date is announced.
- id: ultra-4-event
  title: Is there an Ultra 4 event date yet?
  url: https://example.com/events
  ask: Has the date of the Ultra 4 event been announced?

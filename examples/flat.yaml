# Each flat under 1,200, be it new or reduced.
- id: flat
  url: https://example.com/flats
  select: .results .listing
  new_item: true
  below: 1200
  repeat: true

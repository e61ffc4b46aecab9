# The first vacancy, on a page whose list is still empty.
- id: vacancy
  url: https://example.com/jobs
  select: "#vacancies li"
  new_item: true

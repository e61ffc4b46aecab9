# A pull request is merged, or closed without that.
- id: pr-42
  url: https://api.github.com/repos/OWNER/REPO/pulls/42
  when: |
    select(.state == "closed")
    | "#\(.number) was \(if .merged then "merged" else "closed without merging" end): \(.title) \(.html_url)"
  every: 5m

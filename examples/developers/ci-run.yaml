# A CI run ends, however it does.
- id: ci
  url: https://api.github.com/repos/OWNER/REPO/actions/runs/30433642
  headers:
    Authorization: Bearer ${secret:github}
  when: |
    select(.status == "completed")
    | "\(.name) on \(.head_branch) ended in \(.conclusion): \(.html_url)"
  every: 1m

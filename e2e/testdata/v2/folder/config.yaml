notify: [log]
fallback: []
channels:
  log: {type: command, run: cat >> inbox}
  away: {type: command, run: test -e back && cat >> inbox}

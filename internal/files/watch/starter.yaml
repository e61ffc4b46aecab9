# Your watches. Each is checked until it resolves, tells you once, and retires.
# To try an example, delete the "# " that starts each of its lines, and save.
# "apollo-watch validate" checks this file, and "apollo-watch add" writes to it.

# A page proves a yes to a question. This needs a model in config.yaml:
#
# - id: event-date
#   title: Is there an event date yet?
#   url: https://example.com/events
#   ask: Has the date of the event been announced?

# A price falls. A value with a # or a ": " in it needs quotes:
#
# - id: cheaper-boots
#   url: https://example.com/boots
#   select: "#price"
#   below: 300
#   every: 6 hours

# A feed has a new item. With repeat, you are told of each one:
#
# - id: new-release
#   url: https://example.com/releases.atom
#   new_item: true
#   every: daily
#   repeat: true

# A command succeeds. Exit 0 is resolved, 1 is not yet, any other is an error:
#
# - id: backup-done
#   run: test -f ~/Backups/done
#   every: 10m
#   notify: [native, things]


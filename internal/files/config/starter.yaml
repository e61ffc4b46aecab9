# Where your news goes. With nothing set, it goes to this computer's notifications.
# Settings… in the menu edits this file for you. By hand:
# to use a line, delete the "# " that starts it, and save.
# "apollo-watch doctor --send NAME" sends a test through a channel.

# The channels for a watch that names none:
#
# notify: [native, phone]

# The channels that are told when another keeps failing:
#
# fallback: [native]

# Your own channels. native and things exist without an entry:
#
# channels:
#   phone: {type: imessage, to: "+15555550123"}
#   todo: {type: things, list: Errands, when: today, tags: [watch]}
#   push: {type: ntfy, url: "https://ntfy.example.com/my-topic"}
#   chat: {type: webhook, url: "https://example.com/hook", format: slack}
#   log: {type: command, run: "cat >> ~/news.jsonl"}

# Your own language model, for watches with "ask". Their text is sent to it.
# "apollo-watch doctor --model" examines it:
#
# model: {url: "http://127.0.0.1:11434/v1", name: "qwen3:4b-instruct"}

# The browser for watches with "render: true", if it is not found by itself:
#
# browser: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome

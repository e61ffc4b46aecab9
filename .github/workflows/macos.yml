name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, macos-26] # starting a child differs on 26
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
      - run: go vet ./...
      - run: go test ./...

  app:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the tags
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true

      - name: Choose the folders
        run: |
          mkdir -p "$RUNNER_TEMP/prefix/bin"
          echo "$RUNNER_TEMP/prefix/bin" >>"$GITHUB_PATH"
          {
            echo "PREFIX=$RUNNER_TEMP/prefix"
            echo "APOLLO_HOME=$RUNNER_TEMP/R&D home"
            echo "AGENT_PLIST=$HOME/Library/LaunchAgents/com.apollo.watches.plist"
            echo LSREGISTER=/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister
          } >>"$GITHUB_ENV"

      - name: Build the bundle, and examine it as it is unzipped
        run: |
          make dist
          ditto -x -k dist/*.zip "$RUNNER_TEMP/unzipped"
          app="$RUNNER_TEMP/unzipped/Apollo Bar.app"
          plutil -lint "$app/Contents/Info.plist" apollo-bar.entitlements
          codesign --verify --deep --strict "$app"
          iconutil --convert iconset --output "$RUNNER_TEMP/AppIcon.iconset" "$app/Contents/Resources/AppIcon.icns"
          for program in "$app"/Contents/MacOS/*; do
            lipo "$program" -verify_arch arm64
            lipo "$program" -verify_arch x86_64
            codesign --display --verbose "$program" 2>&1 | grep -x Identifier=com.apollo.bar
            test "$(otool -arch all -l "$program" | grep -c 'minos 12\.0')" = 2
            "$program" --version
          done

      - name: Install the app and bootstrap its LaunchAgent
        run: |
          mkdir -m 700 "$APOLLO_HOME"
          cat >"$APOLLO_HOME/config.yaml" <<'YAML'
          notify: [log]
          channels:
            log: {type: command, run: 'cat >> "$APOLLO_HOME/news.jsonl"'}
          YAML
          make install
          plutil -lint "$AGENT_PLIST"
          launchctl print "gui/$(id -u)/com.apollo.watches"
          "$LSREGISTER" -dump >"$RUNNER_TEMP/registered"
          grep 'path: */Applications/Apollo Bar.app' "$RUNNER_TEMP/registered"

      - name: See a watch resolve, once, under each kind of agent
        run: |
          # Only the agent checks here: the command fails anywhere but under launchd.
          resolves() {
            apollo-watch add "$1" --no-check --every 10s --run "test \"\$APOLLO_LAUNCH_AGENT\" = 1"
            for _ in $(seq 60); do
              apollo-watch show "$1" --json | jq -e '.retired_reason == "resolved"' >/dev/null && break
              sleep 1
            done
            jq -se --arg id "$1" 'map(select(.id == $id and .kind == "resolved")) | length == 1' "$APOLLO_HOME/news.jsonl"
          }
          resolves with-icon
          apollo-watch doctor
          apollo-watch install --headless
          resolves headless
          apollo-watch install
          resolves reinstalled

      - name: See the agent say that notifications are off, as nobody answers its prompt
        run: |
          apollo-watch add banner --no-check --run false --notify native
          for _ in $(seq 60); do
            apollo-watch status >"$RUNNER_TEMP/status" || true
            grep -q 'Notifications > Apollo Bar' "$RUNNER_TEMP/status" && break
            sleep 1
          done
          grep 'Notifications > Apollo Bar' "$RUNNER_TEMP/status"
          test -S "$APOLLO_HOME/notify.sock"
          apollo-watch remove banner

      - name: See a check go through the system's proxy
        run: |
          # Only this proxy, on loopback, can answer for a name under .invalid.
          # HTTPServer would first look up its own name, which takes a runner 35 seconds.
          python3 -c '
          import http.server, socketserver
          class Proxy(http.server.BaseHTTPRequestHandler):
              def do_GET(self):
                  self.send_response(200)
                  self.end_headers()
                  self.wfile.write(b"Proxied: " + self.path.encode())
          socketserver.TCPServer(("127.0.0.1", 3128), Proxy).serve_forever()' &
          service=$(networksetup -listallnetworkservices | sed -n 2p)
          trap 'sudo networksetup -setwebproxystate "$service" off; kill %1' EXIT
          sudo networksetup -setwebproxy "$service" 127.0.0.1 3128
          sleep 20 # the agent reads the setting again after 15 seconds
          (apollo-watch doctor || true) | grep '127.0.0.1:3128'
          apollo-watch add proxied --no-check --url http://shop.invalid/item --contains Proxied
          apollo-watch run proxied
          jq -se 'any(.id == "proxied" and .kind == "resolved")' "$APOLLO_HOME/news.jsonl"

      - name: Keep a secret in the Keychain, and use it
        run: |
          mkdir "$RUNNER_TEMP/secret"
          cd "$RUNNER_TEMP/secret"
          cat >config.yaml <<'YAML'
          channels:
            kept:
              type: command
              run: test "${secret:ci}" = "it's é"
          YAML
          echo "it's é" | apollo-watch secret set ci
          apollo-watch --home . doctor --send kept
          apollo-watch secret remove ci

      - name: Compile the AppleScript that the imessage channel runs
        run: |
          # This osascript keeps the script that it is given, and sends nothing.
          mkdir "$RUNNER_TEMP/recorder"
          cd "$RUNNER_TEMP/recorder"
          cat >osascript <<'SH'
          #!/bin/bash
          while [ "$1" = -e ]; do printf '%s\n' "$2"; shift 2; done >"${0%/*}/send.applescript"
          SH
          chmod +x osascript
          echo 'channels: {phone: {type: imessage, to: "+15555550123"}}' >config.yaml
          PATH="$PWD:$PATH" apollo-watch --home . doctor --send phone
          grep 'tell application' send.applescript
          osacompile -o send.scpt send.applescript

      - name: Uninstall, and keep the data
        run: |
          make uninstall
          test ! -e "$AGENT_PLIST"
          test ! -e "/Applications/Apollo Bar.app"
          if launchctl print "gui/$(id -u)/com.apollo.watches"; then exit 1; fi
          test -s "$APOLLO_HOME/watches_state.json"
          "$LSREGISTER" -dump >"$RUNNER_TEMP/registered"
          if grep 'path: */Applications/Apollo Bar.app' "$RUNNER_TEMP/registered"; then exit 1; fi

      - name: Show the logs
        if: failure()
        run: tail -n 100 "$APOLLO_HOME/apollo-bar.log" ~/Library/Logs/com.apollo.watches.log

      - uses: actions/upload-artifact@v4
        with:
          name: apollo-bar-macos
          path: dist/*.zip

  homebrew:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
      - name: Build the formula from a tap on this machine
        run: |
          make formula VERSION=0.0.1 RELEASE_URL="file://$PWD/dist"
          brew tap-new --no-git local/ci
          cp dist/apollo-bar.rb "$(brew --repository local/ci)/Formula/"
          brew install local/ci/apollo-bar
          brew test local/ci/apollo-bar
      - name: Start it by a path that outlasts an upgrade
        run: |
          apollo-watch install
          grep -F "$(brew --prefix)/opt/apollo-bar/" ~/Library/LaunchAgents/com.apollo.watches.plist
          apollo-watch status
          apollo-watch uninstall

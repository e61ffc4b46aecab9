name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: write

defaults:
  run:
    shell: bash

jobs:
  release:
    runs-on: macos-15
    timeout-minutes: 90 # the notary service can be slow
    env:
      VERSION: ${{ github.ref_name }}
      RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
      CAN_SIGN: ${{ secrets.SIGN_CERTIFICATE != '' }}
      CAN_NOTARISE: ${{ secrets.NOTARY_KEY != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
          check-latest: true
          cache: false
      - run: go test ./...

      - name: Import the certificate
        if: env.CAN_SIGN == 'true'
        env:
          CERTIFICATE: ${{ secrets.SIGN_CERTIFICATE }}
          PASSWORD: ${{ secrets.SIGN_CERTIFICATE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          unlock=$(uuidgen)
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security create-keychain -p "$unlock" "$keychain"
          security set-keychain-settings "$keychain" # it stays unlocked
          security unlock-keychain -p "$unlock" "$keychain"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          rm "$RUNNER_TEMP/certificate.p12"
          security set-key-partition-list -S apple-tool:,apple: -k "$unlock" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain" login.keychain
          identity=$(security find-identity -p codesigning "$keychain" | awk '$1 == "1)" && !seen++ { print $2 }')
          test -n "$identity"
          echo "SIGN_IDENTITY=$identity" >>"$GITHUB_ENV"

      - name: Store the notary's key
        if: env.CAN_NOTARISE == 'true'
        env:
          KEY: ${{ secrets.NOTARY_KEY }}
          KEY_ID: ${{ secrets.NOTARY_KEY_ID }}
          ISSUER: ${{ secrets.NOTARY_ISSUER }}
        run: |
          printf '%s\n' "$KEY" >"$RUNNER_TEMP/notary.p8"
          xcrun notarytool store-credentials release --key "$RUNNER_TEMP/notary.p8" --key-id "$KEY_ID" --issuer "$ISSUER"
          echo NOTARY_PROFILE=release >>"$GITHUB_ENV"

      - run: make dist formula

      - name: See that Gatekeeper accepts the zip
        if: env.CAN_NOTARISE == 'true'
        run: |
          ditto -x -k dist/*.zip "$RUNNER_TEMP/unzipped"
          xcrun stapler validate "$RUNNER_TEMP/unzipped/Apollo Bar.app"
          spctl --assess --type execute --verbose "$RUNNER_TEMP/unzipped/Apollo Bar.app"

      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          notes="Unzip the app and drag it to Applications."
          if [ "$CAN_NOTARISE" != true ]; then
            notes="$notes It is not notarised, so macOS blocks its first start: see docs/macos.md."
          fi
          gh release create "$VERSION" dist/* --verify-tag --title "Apollo Bar ${VERSION#v}" --notes "$notes"

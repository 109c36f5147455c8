# A tag such as v1.2.0 builds every package and drafts a release. Run by hand, it only builds them.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # Native modules are installed for the runner's own platform, so each package needs a runner of its own.
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Check that the tag is the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci

      - name: Package, and sign where there is a certificate
        env:
          SLUICE_MAINTAINER: ${{ vars.MAINTAINER }}
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
          WIN_CSC_LINK: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
        run: |
          # electron-builder takes an empty variable for a path.
          [ -n "$CSC_LINK" ] || unset CSC_LINK
          [ -n "$WIN_CSC_LINK" ] || unset WIN_CSC_LINK
          npm run package

      - name: Test the Linux packages
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes ./dist/*.deb 7zip desktop-file-utils lbzip2 shared-mime-info xvfb
          npm run test:package -- package.spec opening.spec convert.spec

      - name: Convert a file with the packaged command
        run: |
          case "$RUNNER_OS" in
            Linux) sluice=/usr/bin/sluice ;;
            macOS) sluice=$(echo dist/mac*/Sluice.app/Contents/Resources/bin/sluice) ;;
            Windows) sluice=dist/win-unpacked/resources/bin/sluice.cmd ;;
          esac
          printf 'n\n1\n2\n' > "$RUNNER_TEMP/in.csv"
          "$sluice" convert "$RUNNER_TEMP/in.csv" -o "$RUNNER_TEMP/out.parquet"
          "$sluice" profile "$RUNNER_TEMP/out.parquet"

      - name: Pack the npm tarball
        if: matrix.os == 'ubuntu-22.04'
        run: npm pack --pack-destination dist

      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.os }}
          path: |
            dist/sluice*
            !dist/*.blockmap
          if-no-files-found: error
          compression-level: 0

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum sluice* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes sluice* SHA256SUMS

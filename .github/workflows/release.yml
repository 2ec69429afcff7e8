# A tag such as v0.1.0 gives a draft release with a binary for each platform.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest image, so that the binary runs with an old C library too.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo build --release --locked -p codelore --target "$TARGET"
      - name: Try the binary on this repository, whose wiki must hold on every platform
        run: |
          codelore="target/$TARGET/release/codelore"
          test "v$("$codelore" --version | cut -d' ' -f2)" = "$GITHUB_REF_NAME"
          "$codelore" drift
          "$codelore" build
          "$codelore" pack --task "mask secrets" --budget 1000
      - name: Pack
        run: |
          name="codelore-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" dist
          cp README.md LICENSE-* "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/codelore.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/release/codelore" "$name"
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum -- codelore-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- codelore-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

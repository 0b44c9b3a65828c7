# Copy to .github/workflows/. It expects the package from `./dev package` in tools/.
name: proviso
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  verify:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/proviso_*.deb
      - uses: actions/cache@v4
        with:
          path: .proviso-cache
          key: proviso-${{ github.sha }}
          restore-keys: proviso-
      - run: proviso verify --cache-dir .proviso-cache --sarif proviso.sarif src/*.c
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with:
          sarif_file: proviso.sarif

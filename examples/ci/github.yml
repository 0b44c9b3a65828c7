# Copy to .github/workflows/. It expects the package from `./dev package` in tools/.
name: proviso
on: [push, pull_request]
permissions:
  actions: read
  contents: read
  security-events: write
jobs:
  verify:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/proviso_*.deb
      - uses: actions/cache/restore@v4
        with:
          path: .proviso-cache
          key: proviso-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: proviso-
      - run: proviso verify --cache-dir .proviso-cache --sarif proviso.sarif src/*.c
      # Plain actions/cache saves nothing when a proof fails.
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: .proviso-cache
          key: proviso-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('proviso.sarif') != '' }}
        with:
          sarif_file: proviso.sarif

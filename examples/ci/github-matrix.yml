# Copy to .github/workflows/. It expects the package from `./dev package` in tools/.
name: proviso in shards
on: [push, pull_request]
jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/proviso_*.deb
      # Status 1 means "not proved", which is for the merge to report.
      - run: proviso verify --json --shard ${{ matrix.index }}/4 src/*.c > shard-${{ matrix.index }}.json || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.index }}
          path: shard-*.json
  merge:
    needs: shard
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y ./tools/proviso_*.deb
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: proviso merge shard-*.json

name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: runner.os != 'Windows'
        run: ./run scalesling check && ./run pytest -m "not slow"
      - if: runner.os == 'Windows'
        shell: pwsh
        run: .\run.cmd scalesling check && .\run.cmd pytest -m "not slow"

name: Levels

on:
  push:
    paths: ["levels/**", scalesling.yaml, action.yml, "action/**", .github/workflows/levels.yml]
  pull_request:
    paths: ["levels/**", scalesling.yaml, action.yml, "action/**", .github/workflows/levels.yml]

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: ./
        with:
          strict: "true"
          report: levels.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: levels-${{ matrix.os }}
          path: levels.html

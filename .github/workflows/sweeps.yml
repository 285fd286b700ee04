name: Sweeps
on:
  schedule:
    - cron: "17 2 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  sweep:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        kind: [power, storage, alloc, network, schedule]
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v6
      - name: Install
        run: |
          . scripts/environment.sh
          install_packages g++ libmbedtls-dev libcjson-dev libhttp-parser-dev
          install_project '.[dev]'
      - name: Try this share of the points
        env:
          KIND: ${{ matrix.kind }}
          SHARD: ${{ matrix.shard }}
        run: >-
          .venv/bin/nimbus-emu sweep "$KIND" scenarios --target native
          --shard "$SHARD/3" --json points.json
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.kind }}-${{ matrix.shard }}
          path: points.json
  detectors:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        detector: [--races, --sanitize]
    steps:
      - uses: actions/checkout@v6
      - name: Install
        run: |
          . scripts/environment.sh
          install_packages g++ libmbedtls-dev libcjson-dev libhttp-parser-dev
          install_project '.[dev]'
      - name: Run the shipped suite
        env:
          DETECTOR: ${{ matrix.detector }}
        run: .venv/bin/nimbus-emu run "$DETECTOR" -n 4
  mutants:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - name: Install
        run: |
          . scripts/environment.sh
          install_packages g++ libmbedtls-dev libcjson-dev libhttp-parser-dev
          install_project '.[dev]'
      - name: Try a new sample of mutants
        run: >-
          .venv/bin/nimbus-emu mutate --sample 200 --seed "$GITHUB_RUN_NUMBER" -n 4
          --at-least 75 --json mutants.json
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: mutants
          path: mutants.json

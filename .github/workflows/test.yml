name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  model-and-native:
    runs-on: ubuntu-latest
    # Debian, because the qemu driver's tests boot its kernel.
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - run: scripts/test --junitxml=junit.xml
      - name: A month with the cortex on
        run: |
          .venv/bin/nimbus-emu run benchmarks/month.yaml
          .venv/bin/nimbus-emu run benchmarks/month.yaml --target native
      - name: Report on the shipped scenarios
        if: ${{ !cancelled() }}
        run: .venv/bin/nimbus-emu run --target native -n 2 --html report.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: |
            junit.xml
            report.html

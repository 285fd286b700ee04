name: Live
on:
  schedule:
    - cron: "43 3 * * 2"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  llama-cpp:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - name: Install
        run: |
          . scripts/environment.sh
          install_packages g++ libmbedtls-dev libcjson-dev libhttp-parser-dev jq
          install_project .
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Recall a fact by meaning after a restart
        run: scripts/live live
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: live
          path: |
            live/*.log
            live/turn.json

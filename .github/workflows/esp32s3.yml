name: ESP32-S3
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  qemu:
    runs-on: ubuntu-latest
    container: espressif/idf:v5.5.5
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - name: Install the harness beside ESP-IDF's own Python
        run: |
          . "$IDF_PATH/export.sh"
          python -m venv /opt/harness
          /opt/harness/bin/pip install '.[qemu]'
          ln -s /opt/harness/bin/nimbus-emu /usr/local/bin/nimbus-emu
      - name: Build the images
        run: |
          . "$IDF_PATH/export.sh"
          for variant in qemu wokwi board; do
            nimbus-emu build esp32s3 --for "$variant" -o "out/$variant"
          done
      - name: Run the scenarios in QEMU
        run: |
          . "$IDF_PATH/export.sh"
          nimbus-emu run --image out/qemu/nimbus-flash.bin -n 2 -v \
            --junit out/junit.xml --json out/results.json | tee out/serial.log
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: esp32s3
          path: out

  wokwi:
    needs: qemu
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      WOKWI_CLI_TOKEN: ${{ secrets.WOKWI_CLI_TOKEN }}
    # A job's own `if` cannot read secrets, so each step checks.
    steps:
      - uses: actions/checkout@v6
        if: env.WOKWI_CLI_TOKEN
      - uses: actions/download-artifact@v8
        if: env.WOKWI_CLI_TOKEN
        with:
          name: esp32s3
          path: out
      - name: Run a few scenarios in Wokwi, whose minutes are rationed
        if: env.WOKWI_CLI_TOKEN
        run: |
          python3 -m venv .venv
          .venv/bin/pip install '.[wokwi]'
          .venv/bin/nimbus-emu run --target wokwi --image out/wokwi/nimbus-flash.bin -v \
            --junit wokwi.xml scenarios/console scenarios/turn/three-channels.yaml
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && env.WOKWI_CLI_TOKEN }}
        with:
          name: wokwi
          path: wokwi.xml

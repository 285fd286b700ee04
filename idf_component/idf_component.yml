version: "0.1.0"
description: The Nimbus firmware, an LLM agent for the ESP32-S3
license: MIT
targets:
  - esp32s3
dependencies:
  idf: ">=5.3,<6.1"
  joltwallet/littlefs: "^1.20"
  espressif/cjson:
    version: "^1.7.19"
    rules:
      - if: "idf_version >=6.0"

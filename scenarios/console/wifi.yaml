name: WIFI joins a network without showing its password
requires: [flash]
steps:
  - serial:
      send: WIFI Home Net|hunter2 hunter2
      expect:
        contains: [WIFI provisioning ssid=Home Net, WIFI_GOT_IP]
        not_contains: hunter2
  - serial: {send: WIFI, expect: {contains: ERR usage}}

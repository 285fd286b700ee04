name: WIFI joins a network without showing its password
# A real radio would leave its network for one that does not exist.
requires: [virtual_time]
steps:
  - serial:
      send: WIFI Home Net|hunter2 hunter2
      expect:
        contains: [WIFI provisioning ssid=Home Net, WIFI_GOT_IP]
        not_contains: hunter2
  - serial: {send: WIFI, expect: {contains: ERR usage}}

/* Gathers the core's variables. On the chip they come out of internal RAM, so here too. */
SECTIONS {
  /* The first pattern that fits wins, and gcov's counters are not the firmware's. */
  .nimbus_counters : { *(.bss.__gcov*) }
  .nimbus_static : {
    nimbus_static_start = .;
    *libnimbus_core.a:*(.data .bss .bss.* COMMON)
    nimbus_static_end = .;
  }
} INSERT AFTER .data;

/* Tells mbedTLS's calls to calloc from the firmware's own. */
SECTIONS {
  .tls_code : {
    nimbus_tls_start = .;
    *libmbed*.a:*(.text .text.*)
    nimbus_tls_end = .;
  }
}
INSERT BEFORE .text;

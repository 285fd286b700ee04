/* Gathers the core's variables. On the chip they come out of internal RAM, so here too. */
SECTIONS {
  .nimbus_static : {
    nimbus_static_start = .;
    *libnimbus_core.a:*(.data .bss .bss.* COMMON)
    nimbus_static_end = .;
  }
} INSERT AFTER .data;

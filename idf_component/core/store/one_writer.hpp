// The stores have no lock for writing, because one task alone changes them.
#pragma once

namespace nimbus {

// From now on, a test build aborts when any other task changes a store.
void set_only_writer(const char* task);
void assert_only_writer();

}  // namespace nimbus

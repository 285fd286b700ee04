// TLS 1.2 client sessions on mbedTLS 2.28 or 3.x. The certificate is always checked.
#pragma once

#include <memory>
#include <string>

#include "net/stream.hpp"

namespace nimbus {

// Chooses the heap for all of mbedTLS. A board without PSRAM keeps the internal one.
void install_tls_allocator(port::Memory memory);

struct TlsResult {
  std::unique_ptr<Stream> stream;
  bool out_of_memory = false;
};

// Trusts `ca_pem`, or the public roots when that is empty. Logs why it failed.
TlsResult start_tls(std::unique_ptr<Stream> transport, const std::string& host,
                    const std::string& ca_pem, Deadline deadline);

}  // namespace nimbus

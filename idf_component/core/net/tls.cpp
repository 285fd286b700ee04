#include "net/tls.hpp"

#include <mbedtls/ssl.h>
#include <mbedtls/version.h>
#include <mbedtls/x509_crt.h>
#if MBEDTLS_VERSION_MAJOR >= 3 && defined(MBEDTLS_PSA_CRYPTO_C)
#include <psa/crypto.h>
#endif

#include <atomic>
#include <cstring>

#include "util/log.hpp"

namespace nimbus {
namespace {

constexpr const char* kTag = "tls";

port::Memory tls_memory = port::Memory::Internal;
std::atomic<uint32_t> refused_allocations{0};
std::atomic<int> open_sessions{0};

void* tls_calloc(size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) return nullptr;
  void* block = port::allocate(tls_memory, bytes);
  if (block) return std::memset(block, 0, bytes);
  if (bytes) ++refused_allocations;
  return nullptr;
}

// mbedTLS 4 takes its random numbers from PSA instead.
[[maybe_unused]] int fill_random(void*, unsigned char* out, size_t length) {
  port::random_bytes(out, length);
  return 0;
}

bool would_block(int result) {
  return result == MBEDTLS_ERR_SSL_WANT_READ || result == MBEDTLS_ERR_SSL_WANT_WRITE;
}

class TlsStream : public Stream {
 public:
  explicit TlsStream(std::unique_ptr<Stream> transport) : transport_(std::move(transport)) {
    mbedtls_ssl_init(&session_);
    mbedtls_ssl_config_init(&config_);
    mbedtls_x509_crt_init(&authority_);
    ++open_sessions;
  }

  ~TlsStream() override {
    mbedtls_ssl_free(&session_);
    mbedtls_ssl_config_free(&config_);
    mbedtls_x509_crt_free(&authority_);
    log_info(kTag, "closed, sessions=%d", --open_sessions);
  }

  // Returns 0 or an mbedTLS error.
  int handshake(const std::string& host, const std::string& ca_pem, Deadline deadline) {
    if (const int error = configure(ca_pem)) return error;
    if (const int error = mbedtls_ssl_setup(&session_, &config_)) return error;
    if (const int error = mbedtls_ssl_set_hostname(&session_, host.c_str())) return error;
    mbedtls_ssl_set_bio(&session_, transport_.get(), send_bytes, receive_bytes, nullptr);
    for (;;) {
      const int result = mbedtls_ssl_handshake(&session_);
      if (!would_block(result)) return result;
      if (!transport_->wait(result == MBEDTLS_ERR_SSL_WANT_WRITE, deadline)) {
        return MBEDTLS_ERR_SSL_TIMEOUT;
      }
    }
  }

  int read(char* out, size_t capacity) override {
    return moved(mbedtls_ssl_read(&session_, reinterpret_cast<unsigned char*>(out), capacity));
  }
  int write(std::string_view data) override {
    const auto* bytes = reinterpret_cast<const unsigned char*>(data.data());
    return moved(mbedtls_ssl_write(&session_, bytes, data.size()));
  }
  port::Watch watch(bool writable) override { return transport_->watch(writable); }

 private:
  static int moved(int result) { return result > 0 ? result : would_block(result) ? 0 : kClosed; }

  static int send_bytes(void* transport, const unsigned char* data, size_t length) {
    const int sent =
        static_cast<Stream*>(transport)->write({reinterpret_cast<const char*>(data), length});
    return sent > 0 ? sent : sent == 0 ? MBEDTLS_ERR_SSL_WANT_WRITE : MBEDTLS_ERR_SSL_CONN_EOF;
  }

  static int receive_bytes(void* transport, unsigned char* out, size_t capacity) {
    const int got = static_cast<Stream*>(transport)->read(reinterpret_cast<char*>(out), capacity);
    return got > 0 ? got : got == 0 ? MBEDTLS_ERR_SSL_WANT_READ : MBEDTLS_ERR_SSL_CONN_EOF;
  }

  int configure(const std::string& ca_pem) {
    const int error = mbedtls_ssl_config_defaults(
        &config_, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT);
    if (error) return error;
#if MBEDTLS_VERSION_NUMBER >= 0x03020000
    // The same protocol on every mbedTLS keeps heap figures comparable.
    mbedtls_ssl_conf_max_tls_version(&config_, MBEDTLS_SSL_VERSION_TLS1_2);
#endif
#if MBEDTLS_VERSION_MAJOR < 4
    mbedtls_ssl_conf_rng(&config_, fill_random, nullptr);
#endif
    mbedtls_ssl_conf_authmode(&config_, MBEDTLS_SSL_VERIFY_REQUIRED);
    if (ca_pem.empty()) {
      return port::trust_public_roots(&config_) ? 0 : MBEDTLS_ERR_SSL_CA_CHAIN_REQUIRED;
    }
    mbedtls_ssl_conf_ca_chain(&config_, &authority_, nullptr);
    const auto* pem = reinterpret_cast<const unsigned char*>(ca_pem.c_str());
    const int unparsed = mbedtls_x509_crt_parse(&authority_, pem, ca_pem.size() + 1);
    return unparsed < 0 ? unparsed : 0;
  }

  std::unique_ptr<Stream> transport_;
  mbedtls_ssl_context session_;
  mbedtls_ssl_config config_;
  mbedtls_x509_crt authority_;
};

}  // namespace

void install_tls_allocator(port::Memory memory) {
  tls_memory = port::has_psram() ? memory : port::Memory::Internal;
  port::set_tls_allocator(tls_calloc, port::release);
#if MBEDTLS_VERSION_MAJOR >= 3 && defined(MBEDTLS_PSA_CRYPTO_C)
  psa_crypto_init();
#endif
}

TlsResult start_tls(std::unique_ptr<Stream> transport, const std::string& host,
                    const std::string& ca_pem, Deadline deadline) {
  const uint32_t refused_before = refused_allocations;
  auto stream = std::make_unique<TlsStream>(std::move(transport));
  const int error = stream->handshake(host, ca_pem, deadline);
  if (error == 0) {
    port::account_for(port::Work::TlsHandshake);
    const port::HeapStats heap = port::heap_stats(port::Memory::Internal);
    log_info(kTag, "%s: open, sessions=%d heap=%u largest=%u", host.c_str(), open_sessions.load(),
             unsigned(heap.free), unsigned(heap.largest_block));
    return {std::move(stream), false};
  }
  // mbedTLS turns a refused allocation into whichever error the failing step has, often a
  // certificate error.
  if (refused_allocations != refused_before) {
    log_error(kTag, "%s: out of memory (-0x7F00), mbedTLS returned -0x%04X", host.c_str(), -error);
    return {nullptr, true};
  }
  const bool untrusted = error == MBEDTLS_ERR_X509_CERT_VERIFY_FAILED;
  log_error(kTag, "%s: %s, mbedTLS returned -0x%04X", host.c_str(),
            untrusted ? "certificate not trusted" : "handshake failed", -error);
  return {};
}

}  // namespace nimbus

// A test hook that carries connections over the serial line, for targets that cannot reach the
// harness's loopback. A frame is the byte 0xFE, which no UTF-8 text holds, then one line:
//
//   R                  to the harness: the device has reset, and every connection is gone
//   O <id> [<host>]    opens a connection; the device's ids are odd, the harness's even.
//                      A host is NAME or NAME:PORT
//   D <id> <base64>    data
//   C <id>             closes it
//   A                  to the harness: one of its frames has been taken, so it may send another
#pragma once

#include <map>
#include <memory>
#include <string>

#include "net/stream.hpp"
#include "util/buffer.hpp"

namespace nimbus {

class Tunnel {
 public:
  // A dial address that starts like this goes through the tunnel.
  static constexpr std::string_view kScheme = "serial:";
  static constexpr size_t kStack = 6144;

  // Starts the task that owns the UART's input from then on.
  static void start();
  // nullptr unless started.
  static Tunnel* instance();

  std::unique_ptr<Stream> connect(std::string_view host);
  std::unique_ptr<Listener> listen();
  // What arrived outside frames, as port::uart_read would give it.
  size_t read_console(char* out, size_t capacity, int64_t timeout_ms);

 private:
  class End;
  class Doorway;
  struct Channel {
    Buffer received;
    bool is_closed = false;
    // Set while a stream reads from this channel.
    port::Signal* reader = nullptr;
  };

  [[noreturn]] void run();
  void take_frame(std::string_view frame);

  port::Mutex lock_;
  std::map<int64_t, Channel> channels_;
  int64_t next_id_ = 1;
  Buffer console_input_;
  port::Signal console_signal_;
  port::Signal arrival_signal_;
};

}  // namespace nimbus

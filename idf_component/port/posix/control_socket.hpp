// The socket to the harness. The process ends when it closes, because nothing may outlive a run.
#pragma once

#include <string>
#include <string_view>

namespace nimbus::posix {

class ControlSocket {
 public:
  explicit ControlSocket(int socket) : socket_(socket) {}

  void send(std::string_view data);
  std::string read_line();
  std::string read(size_t bytes);
  // Forks. The copy goes on with the control socket and the standard error that came with the last
  // line, and first sends its process id.
  void branch();

 private:
  void receive();

  const int socket_;
  std::string received_;
  size_t already_read_ = 0;
  int passed_[2] = {-1, -1};
};

}  // namespace nimbus::posix

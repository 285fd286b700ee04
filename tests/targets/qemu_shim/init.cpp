// The first program of the shim's virtual machine: loads the drivers, takes the address that
// QEMU's network would hand out, and becomes the POSIX firmware.
#include <arpa/inet.h>
#include <fcntl.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>

#include <cstdio>

int main(int count, char** arguments) {
  mount("devtmpfs", "/dev", "devtmpfs", 0, nullptr);
  for (int index = 1; index < count; ++index) {
    const int module = open(arguments[index], O_RDONLY | O_CLOEXEC);
    if (syscall(SYS_finit_module, module, "", 0) != 0) std::perror(arguments[index]);
  }

  const int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  ifreq interface{"eth0", {}};
  auto& address = reinterpret_cast<sockaddr_in&>(interface.ifr_addr);
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = inet_addr("10.0.2.15");
  ioctl(control, SIOCSIFADDR, &interface);
  interface.ifr_flags = IFF_UP;
  ioctl(control, SIOCSIFFLAGS, &interface);

  termios line{};
  tcgetattr(STDIN_FILENO, &line);
  cfmakeraw(&line);
  tcsetattr(STDIN_FILENO, TCSANOW, &line);

  execl("/nimbus", "/nimbus", nullptr);
  std::perror("cannot start the firmware");
}

# Shared by the scripts beside it.

install_project() {
  python=${PYTHON:-python3}
  if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "nimbus-emu needs Python 3.11 or newer. Set PYTHON to one." >&2
    exit 3
  fi
  if [ ! -x .venv/bin/pip ] && ! "$python" -m venv .venv; then
    echo "Could not make .venv. On Debian or Ubuntu: sudo apt-get install python3-venv" >&2
    exit 3
  fi
  # The pip that comes with Python 3.11 takes minutes to choose versions.
  .venv/bin/pip install --quiet --disable-pip-version-check 'pip>=25.1' || exit 3
  # An older wheel is better than newer sources, which may need a compiler and C libraries.
  if ! .venv/bin/pip install --quiet --disable-pip-version-check --prefer-binary --editable "$@"
  then
    echo "pip failed. If it tried to compile a package, that has no wheel for this Python:" \
      "install a C compiler, or remove .venv and set PYTHON to one of 3.11 to 3.14." >&2
    exit 3
  fi
}

# Installs those of the Debian packages that are missing, or says how to.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so these are assumed to be installed: $*" >&2
    return
  fi
  missing=
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  if [ "$(id -u)" = 0 ]; then
    as_root=
  elif sudo -n true 2>/dev/null; then
    as_root='sudo -n'
  else
    echo "Run this first: sudo apt-get install --no-install-recommends$missing" >&2
    exit 3
  fi
  $as_root apt-get update -qq
  # shellcheck disable=SC2086
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
}

# The qemu driver's tests boot Debian's kernel. It is unpacked, not installed, to leave /boot alone.
unpack_kernel() {
  if ! grep -qs '^ID=debian' /etc/os-release || [ "$(uname -m)" != x86_64 ]; then
    echo "This is not Debian on x86-64, so the tests that boot its kernel are skipped." >&2
    return
  fi
  NIMBUS_TEST_KERNEL=${XDG_CACHE_HOME:-$HOME/.cache}/nimbus-emu/kernel
  export NIMBUS_TEST_KERNEL
  [ ! -d "$NIMBUS_TEST_KERNEL" ] || return 0
  [ "$(id -u)" != 0 ] || apt-get update -qq
  package=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ {print $2}')
  rm -rf "$NIMBUS_TEST_KERNEL.new"
  mkdir -p "$NIMBUS_TEST_KERNEL.new"
  (cd "$NIMBUS_TEST_KERNEL.new" && apt-get download -qq "$package" && dpkg -x ./*.deb . && rm ./*.deb)
  mv "$NIMBUS_TEST_KERNEL.new" "$NIMBUS_TEST_KERNEL"
}

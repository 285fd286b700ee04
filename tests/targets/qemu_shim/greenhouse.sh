#!/busybox sh
# A firmware that is not Nimbus. It gets its address by DHCP, dials by name, and keeps one note.
/busybox mkdir -p /bin /etc /proc
/busybox --install -s /bin
mount -t devtmpfs none /dev
mount -t proc none /proc
for module in "$@"; do insmod "$module"; done
printf '#!/bin/sh\n[ "$1" = bound ] || exit 0\nifconfig eth0 $ip\necho nameserver $dns >/etc/resolv.conf\n' >/lease
chmod +x /lease
ifconfig eth0 up
udhcpc -q -T 1 -s /lease >/dev/null 2>&1
stty -echo
echo greenhouse is up
while read -r word rest; do
  case $word in
  note) echo "$rest" | dd of=/dev/vda bs=512 seek=30000 conv=sync,fsync 2>/dev/null && echo noted ;;
  recall) dd if=/dev/vda bs=512 skip=30000 count=1 2>/dev/null | head -n 1 ;;
  get) echo "got $(wget -q -O - "$rest" 2>/dev/null || echo nothing)" ;;
  free) grep MemFree /proc/meminfo ;;
  esac
done

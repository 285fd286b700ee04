// The Wi-Fi link, which the harness can take down. It joins any network while it is up.
#pragma once

namespace nimbus::posix {

// Tells the firmware if the link has changed. Returns whether it is up.
bool notice_link();

}  // namespace nimbus::posix

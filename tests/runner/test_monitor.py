from nimbus_emu.nimbus.log import NimbusMonitor

BANNER = b"rst:0xc (RTC_SW_CPU_RST),boot:0x8\r\n"


def watched(data):
    monitor = NimbusMonitor()
    monitor.expect_reset()
    for byte in BANNER + data:
        monitor.feed(bytes([byte]), 0)
    return monitor


def test_a_reply_is_framed_by_its_length_however_the_bytes_arrive():
    text = "é\r\nabort() was called\nREADY mode=1"
    frame = f"REPLY len={len(text.encode())}\r\nORCH REPLY [serial]: {text}\r\n"
    monitor = watched(frame.encode() + b"PONG\r\n")
    assert monitor.boot.replies["serial"] == [text]
    assert (monitor.crashes, monitor.boot.is_ready, monitor.lines[-1].text) == ([], False, "PONG")


def test_a_silent_reset_is_a_crash_and_an_announced_one_is_not():
    assert [crash.kind for crash in watched(BANNER).crashes] == ["reset"]
    assert watched(b"REBOOTING\r\n" + BANNER).crashes == []


def test_resets_without_ready_are_a_boot_loop():
    assert watched(BANNER * 4).crashes[-1].kind == "boot_loop"

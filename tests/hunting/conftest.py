import shutil

import pytest

from nimbus_model.sources import FIRMWARE_DIR

PING = '  if (verb == "PING") return print_line("PONG");\n'
MISTAKES = """
  static void* volatile kept = nullptr;
  static port::Mutex &door = *new port::Mutex, &window = *new port::Mutex;
  if (verb == "DRIP") {
    port::start_task("drip", 8192, [] {
      for (;; port::sleep_ms(60000)) kept = new char[24];  // idle leak
    });
  }
  if (verb == "SPLIT") {
    void* gaps[24];
    for (void*& gap : gaps) {
      gap = port::allocate(port::Memory::Internal, 2000);
      kept = port::allocate(port::Memory::Internal, 16);  // fragments
    }
    for (void* gap : gaps) port::release(gap);
  }
  if (verb == "LIBC") {
    char* text = nullptr;
    kept = calloc(3, 8);  // by calloc
    kept = strdup(std::string(verb).c_str());  // by strdup
    if (asprintf(&text, "%zu", verb.size()) > 0) kept = text;  // by asprintf
  }
  if (verb == "HUGE") kept = port::allocate(port::Memory::Internal, 900000);  // too large
  if (verb == "FREED") {
    char* volatile text = new char[8];  // allocated
    delete[] text;  // freed
    text[1] = 1;  // used
  }
  if (verb == "ORDER") {
    inbox_.push([] {
      std::lock_guard first(window);
      std::lock_guard second(door);  // window, then door
    });
    port::sleep_ms(10);
    std::lock_guard first(door);
    std::lock_guard second(window);  // door, then window
  }
  if (verb == "BLOCK") port::sleep_ms(20000);  // blocks
  if (verb == "HOLD") {
    inbox_.push([] {
      std::lock_guard guard(door);
      port::sleep_ms(60000);  // holds
    });
    port::sleep_ms(10);
    door.lock();  // waits
  }
  if (verb == "WRITE") world_.memory.facts.compact();  // second writer
  if (verb == "NULL") {
    const int answer = 41 + verb.size() / 4;
    *static_cast<volatile int*>(kept) = answer;  // crashes
  }
  if (verb == "NEVER") print_line("not covered");  // never runs
  if (verb.size() > 3 && !is_one_of(verb, {"TURN", "STATUS", "SYNC", "CLOCK", "WEBTOK?", "REBOOT"}))
    return print_line("DONE");
"""
BEGIN = '  log_info(kTag, "turn begin %s", label.c_str());\n'
LEAK = """  static void* volatile lost = nullptr;
  if (message.text == "leak") lost = new char[40];  // turn leak
  static_cast<void>(lost);
"""


class Copy:
    def __init__(self, folder):
        self.folder = shutil.copytree(FIRMWARE_DIR, folder / "mine")

    def change(self, file, old, new):
        path = self.folder / "core" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        return self

    def line(self, mark):
        """The place of the line that ends with this comment, as the tools name it."""
        for path in self.folder.glob("core/*/*.cpp"):
            for number, text in enumerate(path.read_text().splitlines(), 1):
                if text.endswith(f"// {mark}"):
                    return f"{path}:{number}"
        raise AssertionError(mark)


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)


@pytest.fixture
def planted(copy):
    """Has a console command for each mistake, so that one build serves them all."""
    copy.change("app/console.cpp", "#include <mutex>", "#include <cstring>\n#include <mutex>")
    copy.change("app/console.cpp", PING, PING + MISTAKES)
    return copy.change("agent/agent.cpp", BEGIN, BEGIN + LEAK)


@pytest.fixture
def hunt(cli, scenario, planted):
    def run(command, text, *more, **keys):
        path = scenario(text)
        return cli(*command.split(), path, "--firmware", planted.folder, *more, **keys)

    return run

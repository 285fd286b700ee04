"""Stand-in audio. It carries its words and a checksum, so one lost byte makes it unintelligible."""

import hashlib
import io
import random
import re
import wave

_PACKED = re.compile(rb"words:([0-9a-f]{16}):([0-9]+):")
OGG, MP3 = b"OggS", b"ID3"


def recording(magic: bytes, words: str, size: int) -> bytes:
    """At least `size` bytes, and an even number, so that it can pass for 16-bit samples."""
    text = words.encode()
    body = b"%d:%b" % (len(text), text)
    size = max(size, len(magic) + len(b"words::") + 16 + len(body))
    filler = size + size % 2 - len(magic) - len(b"words::") - 16 - len(body)
    body += random.Random(0).randbytes(filler)
    return b"%bwords:%b:%b" % (magic, _checksum(body), body)


def _checksum(body: bytes) -> bytes:
    return hashlib.sha1(body).hexdigest()[:16].encode()


def words_in(audio: bytes) -> str | None:
    match = _PACKED.search(audio, 0, 100)
    if not match or _checksum(audio[match.start(2) :]) != match[1]:
        return None
    return audio[match.end() :][: int(match[2])].decode()


def as_wav(samples: bytes) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, 24_000, 0, "NONE", ""))
        writer.writeframes(samples)
    return file.getvalue()


def is_playable(name: str, audio: bytes) -> bool:
    """Whether the content is what its name says."""
    if not name.endswith(".wav"):
        magics = {"ogg": OGG, "mp3": MP3, "flac": b"fLaC"}
        return audio.startswith(magics.get(name.rpartition(".")[2], b"\xff" * 9))
    try:
        with wave.open(io.BytesIO(audio)) as reader:
            frame = reader.getsampwidth() * reader.getnchannels()
            declared = reader.getnframes() * frame
            return bool(reader.getframerate() >= 8000 and len(reader.readframes(2**30)) == declared)
    except (wave.Error, EOFError, RuntimeError):  # wave raises the last for a chunk past the end.
        return False

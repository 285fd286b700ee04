"""Turns the recording in the incoming spool into words, and keeps it on the card."""

from typing import NamedTuple

from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.http_client import StoredFile
from nimbus_model.firmware.store import spool
from nimbus_model.firmware.store.blobs import copy_to_blob


class Heard(NamedTuple):
    words: str = ""
    blob: str = ""


def hear_spooled(world: World, audio: StoredFile | None, pcm_rate: int = 0) -> Heard:
    words, blob = world.speech.transcribe(audio, pcm_rate) if audio else "", ""
    if audio and words and world.board.card:
        blob = copy_to_blob(world.board.card, audio, "pcm" if pcm_rate else "ogg", world.options)
    world.board.flash.remove(spool.INCOMING)
    return Heard(words, blob)

from nimbus_emu.services.audio import is_playable


def test_a_wav_whose_chunk_runs_past_its_end_is_not_playable():
    assert not is_playable("voice.wav", b"RIFF\x10\0\0\0WAVEjunk\xff\0\0\0abcd")

from typing import get_args

import pytest
import telegram

from nimbus_emu.services.telegram.messages import Media, Messages, Party, Post

ADA = Party(41, "Ada")


@pytest.mark.parametrize("media", get_args(Media))
def test_the_sdk_reads_media_with_its_caption(media):
    message = telegram.Message.de_json(Messages(lambda: 9).from_human(Post(ADA, "Look", media)))
    attached = message.photo[-1] if media == "photo" else getattr(message, media)
    assert (message.text, message.caption, attached.file_id) == (None, "Look", f"{media}-1")


def test_an_edit_reuses_the_id_of_its_own_chats_last_post():
    messages = Messages(lambda: 9)
    first = messages.from_human(Post(ADA, "At 7"))
    messages.from_bot(ADA.id, {}, "Noted")
    in_group = messages.from_human(Post(ADA, "Hi", group=Party(-5, "kitchen")))
    edit = messages.from_human(Post(ADA, "At 8", is_edit=True))
    assert edit == {**first, "text": "At 8", "edit_date": 9}
    assert (in_group["from"]["id"], in_group["chat"]["id"]) == (41, -5)

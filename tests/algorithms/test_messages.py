import json
from dataclasses import asdict

import numpy as np

from intan.catalogue import WRONG_TASK
from intan.catalogue.entry import TOO_MANY_ROWS
from intan.messages import VERBATIM, Message


def test_a_stored_message_equals_the_fresh_one():
    fresh = TOO_MANY_ROWS(method=VERBATIM(text="Mine"), limit=np.int64(2000), rows=12_345)

    stored = Message(**json.loads(json.dumps(asdict(fresh))))

    assert stored == fresh
    assert str(stored) == "Mine handles at most 2,000 rows; this table has 12,345."


def test_braces_in_a_users_text_stay_text():
    assert str(VERBATIM(text="{text.__class__}")) == "{text.__class__}"


def test_a_long_list_is_cut_and_says_how_much_is_left():
    message = WRONG_TASK(method="It", keys=list("abcdefghijklmno"))

    assert str(message).endswith("“k”, “l”, or 3 more.")

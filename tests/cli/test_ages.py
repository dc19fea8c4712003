from datetime import UTC, datetime, timedelta

import pytest

from scrapemind.text.humanize import ago


@pytest.mark.parametrize(("minutes", "told"), [(0, "just now"), (5, "5 minutes ago")])
def test_only_a_copy_under_a_minute_old_was_read_just_now(minutes, told):
    assert ago(datetime.now(UTC) - timedelta(minutes=minutes)) == told

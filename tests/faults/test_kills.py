"""A few of the benchmark's kills, and proof that its checks can fail."""

import random

import pytest

from benchmarks import faults_rig as rig
from benchmarks.faults_kills import Scene, play
from scrapemind import crawl
from scrapemind.store import Store


@pytest.fixture
def site(server, settings):
    site = rig.Ferries(server, sections=1)
    crawl(site.start, name=rig.NAME, delay=0, settings=settings)
    return site


def test_a_killed_forget_is_finished_by_the_next(site, settings, tmp_path):
    port, tally, rng = rig.PORTS[0], rig.Tally(), random.Random(0)
    scene = Scene("forget", ("forget", site.url(port), "--yes"), True, rig.mark(port))
    assert rig.holding(settings.home, scene.erases)
    play(scene, settings.home.rename(tmp_path / "start"), [rng.random() for _ in range(4)], tally)
    assert (tally.counts["kills of forget"], tally.faults) == (4, [])


def test_a_lost_vector_and_a_half_page_are_noticed(site, settings):
    whole = rig.state_of(settings.home)
    with Store(settings) as store:
        store.db.run("DELETE FROM vectors WHERE rowid % 2")
    unembedded = rig.state_of(settings.home)
    assert rig.differences(unembedded, whole) and not rig.halves(unembedded, whole)
    with Store(settings) as store:
        store.db.run("DELETE FROM passages WHERE position = 0")
    assert rig.halves(rig.state_of(settings.home), whole)

import pytest

from tests.support.cases import CASES, faults


@pytest.mark.parametrize("case", CASES, ids=str)
def test_reads_as_a_person_would(case, server, reader):
    page = reader.read(case.serve(server))

    assert faults(case.read, page.status, page.markdown, page.links) == []

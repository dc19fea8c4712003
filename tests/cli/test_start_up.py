"""What a command loads on its way, which is most of the time that a question takes."""

import os
import subprocess
import sys

import scrapemind
from tests.support.terminal import COMMAND, PRICE

FOR_READING = {"langchain_core", "langchain_community", "scrapemind.reading.reader", "httpcore2"}
NEVER_USED = {"aiohttp", "bs4", "grpc", "playwright", "requests", "rich", "streamlit", "yaml"}
NEVER_USED |= {"jsonschema", "opentelemetry.sdk.resources"}


def ask(url, question, **variables):
    """What a whole process says on standard error."""
    environment = {name: value for name, value in os.environ.items() if "OMP_" not in name}
    command = [*COMMAND, "ask", url, question, "--json"]
    done = subprocess.run(
        command, capture_output=True, text=True, check=True, env=environment | variables
    )
    return done.stderr


def imported_to_ask(url, question):
    report = ask(url, question, PYTHONPROFILEIMPORTTIME="1")
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_a_question_imports_only_what_it_uses(plans):
    scrapemind.warm_up()  # A download needs more.
    first = imported_to_ask(plans, PRICE)
    assert first >= FOR_READING
    assert not first & NEVER_USED
    again = imported_to_ask(plans, "Within how many days can a refund be requested?")
    assert "chromadb_rust_bindings" in again
    assert not again & (NEVER_USED | FOR_READING)


def test_the_threads_of_the_models_do_not_spin_unless_the_user_says_so(plans):
    assert "GOMP_SPINCOUNT = '0'" in ask(plans, PRICE, OMP_DISPLAY_ENV="verbose")
    report = ask(plans, PRICE.lower(), OMP_DISPLAY_ENV="verbose", OMP_WAIT_POLICY="ACTIVE")
    assert "OMP_WAIT_POLICY = 'ACTIVE'" in report


def test_what_was_put_off_is_imported_once_it_is_used(plans):
    program = f"""
from scrapemind.cli.deferring import defer_unused_imports
defer_unused_imports()
import sys
from langchain_community.document_loaders.web_base import WebBaseLoader
assert not {{"requests", "langchain_text_splitters"}} & set(sys.modules)
print(WebBaseLoader({plans!r}).load_and_split()[0].page_content)
"""
    assert "ten seats" in subprocess.check_output([sys.executable, "-c", program], text=True)

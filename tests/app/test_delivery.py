"""What the script draws reaches the browser, however busy the server is."""

import subprocess
import sys

# Streamlit allows one runtime in a process.
BUSY_SERVER = """
import asyncio, threading
import streamlit as st
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from scrapemind.ui import server

threads, go_on = [], threading.Event()

def page():
    threads.append(threading.current_thread())
    st.fragment(lambda: None, run_every=1)()
    go_on.wait()
    st.text("the answer")

class Browser(asyncio.Queue):
    write_forward_msg = asyncio.Queue.put_nowait
    client_context = None

async def main():
    files = MemoryMediaFileStorage("/media"), MemoryUploadedFileManager("/upload")
    runtime = Runtime(RuntimeConfig(server.__file__, *files, script_entrypoint=page))
    await runtime.start()
    session = runtime.connect_session(browser := Browser(), {})
    runtime.handle_backmsg(session, BackMsg(rerun_script={}))
    while not (fragment := (await browser.get()).auto_rerun.fragment_id):
        pass
    go_on.set()
    threads[0].join()  # The server gets no turn until the run is over, and then meets a tick.
    runtime.handle_backmsg(session, BackMsg(rerun_script={"fragment_id": fragment}))
    while not (sent := await browser.get()).HasField("script_finished"):
        print(sent.delta.new_element.text.body)

asyncio.run(main())
"""


def test_a_tick_drops_nothing_of_the_run_before_it():
    sent = subprocess.check_output([sys.executable, "-c", BUSY_SERVER], text=True, timeout=240)
    assert "the answer" in sent

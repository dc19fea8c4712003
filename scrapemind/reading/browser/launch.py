"""Finding a Chromium on this machine, and starting it shut off from the network."""

import asyncio
import logging
import os
import re
import shutil
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright

from scrapemind.reading.http.response import ReadError

log = logging.getLogger(__name__)

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_UNUSED_FEATURES = (
    # Each window would start processes for an address bar and a next tab that nobody sees.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess,"
    # Only the last such switch counts, so this one repeats what we need of Playwright's.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,Translate,"
    "ThirdPartyStoragePartitioning,AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,msForceBrowserSignIn"
)
SWITCHES = [
    f"--disable-features={_UNUSED_FEATURES}",
    # Whatever is not sent through a page's proxy goes nowhere.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-gpu",
    "--js-flags=--max-old-space-size=512",
]
_LAUNCH_SECONDS = 30
_ADVICE = "--verbose shows why. Name another Chromium or Chrome in SCRAPEMIND_BROWSER."
# Chromium's own words, and those that Playwright puts in their place.
_NO_SANDBOX = re.compile(r"No usable sandbox|sandboxing failed|SUID sandbox helper")
_SANDBOX_ADVICE = (
    "This system denies it a sandbox, as Ubuntu 23.10 and later do to the one that Playwright "
    "downloads. Install Chrome or your system's own Chromium (`sudo snap install chromium`)."
)


def find_browser(named: Path | None, playwright: Playwright) -> str:
    names = [str(named)] if named else [*_NAMES, playwright.chromium.executable_path]
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    missing = f"There is no browser at {named}" if named else "No browser is installed"
    raise ReadError(
        "needs_browser",
        f"{missing}. Install Chromium or Chrome, or name one in SCRAPEMIND_BROWSER. "
        "Except on Ubuntu, `playwright install chromium` also gives one.",
    )


async def launch(named: Path | None, playwright: Playwright) -> tuple[Browser, int]:
    """The running browser, and its process id."""
    executable = find_browser(named, playwright)
    try:
        async with asyncio.timeout(_LAUNCH_SECONDS):
            browser = await playwright.chromium.launch(
                executable_path=executable,
                args=SWITCHES,
                handle_sigint=False,  # On Ctrl-C it is for us to close it.
                # Chromium has no sandbox for root.
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
            )
            session = await browser.new_browser_cdp_session()
            processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    except (Error, TimeoutError) as error:
        log.info("%s did not start: %s", executable, error)
        advice = _SANDBOX_ADVICE if _NO_SANDBOX.search(str(error)) else _ADVICE
        raise ReadError(
            "needs_browser", f"The browser {executable} did not start. {advice}"
        ) from None
    return browser, next(process["id"] for process in processes if process["type"] == "browser")

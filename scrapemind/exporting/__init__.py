"""A stored site or page as files that other tools can read; docs/export.md has the schemas."""

from scrapemind.exporting.verbs import Exported, export

__all__ = ["Exported", "export"]

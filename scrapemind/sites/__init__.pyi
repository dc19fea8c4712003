from .crawling import crawl as crawl
from .crawling import scope_toml as scope_toml
from .records import decisions as decisions
from .records import is_unfinished as is_unfinished
from .refreshing import refresh as refresh
from .refreshing import watch as watch
from .summary import CrawlSummary as CrawlSummary
from .summary import Decision as Decision

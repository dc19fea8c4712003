from .http.response import ReadError as ReadError
from .http.response import Response as Response
from .http.response import Validators as Validators
from .reader import PageReader as PageReader
from .verbs import read as read
from .verbs import read_many as read_many

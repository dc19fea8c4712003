"""Every model that ScrapeMind knows, and which of them answers. Nothing else tests a model's name.

The local ones come from Hugging Face at pinned revisions, and all are Apache-2.0.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from scrapemind.models.local.seal import is_intact

if TYPE_CHECKING:
    from scrapemind.settings import Settings


@dataclass(frozen=True, slots=True)
class ModelFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True, slots=True)
class ModelSpec:
    """A local model's files."""

    repo: str
    revision: str
    files: tuple[ModelFile, ...]
    weight_bytes: int = 4
    """Of each number in the download. Conversion leaves one."""

    @property
    def name(self) -> str:
        return f"{self.repo.partition('/')[2]}-{self.revision[:8]}"

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def converted_size(self) -> int:
        return self.size // self.weight_bytes

    @property
    def download_mb(self) -> int:
        return round(self.size / 1e6)


EMBEDDER = ModelSpec(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    (
        ModelFile(
            "config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"
        ),
        ModelFile(
            "tokenizer.json",
            466_247,
            "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        ),
        ModelFile(
            "model.safetensors",
            90_868_376,
            "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        ),
    ),
)
MULTILINGUAL_EMBEDDER = ModelSpec(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (
        ModelFile(
            "config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"
        ),
        ModelFile(
            "tokenizer.json",
            9_081_518,
            "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        ),
        ModelFile(
            "model.safetensors",
            470_641_600,
            "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        ),
    ),
)
RERANKER = ModelSpec(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    (
        ModelFile(
            "config.json", 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"
        ),
        ModelFile(
            "tokenizer.json",
            711_396,
            "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        ),
        ModelFile(
            "model.safetensors",
            90_870_598,
            "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        ),
    ),
)
MULTILINGUAL_RERANKER = ModelSpec(
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    "1427fd652930e4ba29e8149678df786c240d8825",
    (
        ModelFile(
            "config.json", 891, "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77"
        ),
        ModelFile(
            "tokenizer.json",
            17_082_660,
            "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
        ),
        ModelFile(
            "model.safetensors",
            470_592_698,
            "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
        ),
    ),
)
REVIEWER = ModelSpec(
    "ibm-granite/granite-3.3-2b-instruct",
    "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
    (
        ModelFile(
            "config.json", 787, "9202d328d8368958aab7dad89a8e6aa35c250b3a2eedd2d8850ee0bcceca65f6"
        ),
        ModelFile(
            "tokenizer.json",
            3_476_578,
            "91168e938f05796aa6dcca7e485e4b30ab52785320c7a6391ecef86e6c84681e",
        ),
        ModelFile(
            "model-00001-of-00002.safetensors",
            4_999_999_840,
            "12880d33c0ad4726af5cf8c07406905f9b496253c58ee46f52be8bde8ccf2254",
        ),
        ModelFile(
            "model-00002-of-00002.safetensors",
            67_121_712,
            "a8757c5bf7627933e7fddbd9bab0533491b4dc0962820e0617f356ca1a379ffa",
        ),
    ),
    weight_bytes=2,
)
WHISPER = ModelSpec(
    "openai/whisper-base",
    "e37978b90ca9030d5170a5c07aadb050351a65bb",
    (
        ModelFile(
            "config.json", 1_983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"
        ),
        ModelFile(
            "generation_config.json",
            3_807,
            "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
        ),
        ModelFile(
            "tokenizer.json",
            2_480_466,
            "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
        ),
        ModelFile(
            "model.safetensors",
            290_403_936,
            "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
        ),
    ),
)


@dataclass(frozen=True, slots=True)
class AnswerModel:
    """What `--model` names. Its `kind` chooses the drafter."""

    name: str
    label: str
    """Its name for people."""
    kind: Literal["reader", "chat"]
    weights: ModelSpec | None = None
    reviewer: ModelSpec | None = None
    """Gives a second opinion on the reader's doubtful answers."""

    @property
    def calibration(self) -> str:
        """Models that share a reader share what was fitted to it."""
        return next(one.name for one in ANSWER_MODELS.values() if one.weights == self.weights)

    @property
    def parts(self) -> list[ModelSpec]:
        return [part for part in (self.weights, self.reviewer) if part]

    @property
    def is_remote(self) -> bool:
        return self.weights is None

    @property
    def is_gemini(self) -> bool:
        provider = self.name.partition(":")[0].strip().lower().replace("-", "_")
        return provider in ("gemini", "google_genai")


AUTO = "auto"
LOCAL = AnswerModel(
    "local",
    "Local",
    "reader",
    ModelSpec(
        "google/flan-t5-large",
        "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a",
        (
            ModelFile(
                "config.json",
                662,
                "bfa5beeb5a4630a97f043f071b9b5d858c842604cff5db874680f33b56090c8c",
            ),
            ModelFile(
                "tokenizer.json",
                2_424_064,
                "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a",
            ),
            ModelFile(
                "model.safetensors",
                3_132_668_804,
                "a9dd06ce490f139af36e9eb77dd3758b4fd07a08a73d5a1abe5ff2591e2d388e",
            ),
        ),
    ),
)
LOCAL_SMALL = AnswerModel(
    "local-small",
    "Local, small",
    "reader",
    ModelSpec(
        "google/flan-t5-base",
        "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
        (
            ModelFile(
                "config.json",
                1_404,
                "7c1853dbfa0e4aac093eb109a358b6ab25fe86b7c15185a91322f0ed26f0f940",
            ),
            ModelFile(
                "tokenizer.json",
                2_424_064,
                "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a",
            ),
            ModelFile(
                "model.safetensors",
                990_345_061,
                "1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8",
            ),
        ),
    ),
)
LOCAL_LARGE = AnswerModel("local-large", "Local, large", "reader", LOCAL.weights, REVIEWER)
GEMINI = AnswerModel("gemini", "Gemini", "chat")
ANSWER_MODELS = {model.name: model for model in (GEMINI, LOCAL, LOCAL_SMALL, LOCAL_LARGE)}
MODEL_NAMES = (AUTO, *ANSWER_MODELS)
"""What the setting `model` takes, beside `PROVIDER:NAME`."""


def answer_model(name: str) -> AnswerModel:
    """A name that is not ours is that of a chat model which LangChain knows."""
    return ANSWER_MODELS.get(name) or AnswerModel(name, name, "chat")


def choose_model(settings: "Settings", *, public: bool) -> AnswerModel:
    """Unless the user named a model, only public pages are sent out."""
    if settings.model != AUTO:
        return answer_model(settings.model)
    return GEMINI if settings.gemini_key and public else answer_model(settings.local_model)


def fallback_model(settings: "Settings") -> AnswerModel | None:
    """What answers if the chosen model fails: a local one that needs no download.

    A model that the user named is never replaced, nor the small one by the large one.
    """
    if settings.model != AUTO:
        return None
    own = answer_model(settings.local_model)
    models = own, answer_model(own.calibration), LOCAL_SMALL
    return next((model for model in models if is_at_hand(model, settings)), None)


def is_at_hand(model: AnswerModel, settings: "Settings") -> bool:
    """Whether a local model can answer without a download."""
    source = settings.model_source
    return not model.is_remote and all(
        (source and (source / part.repo).is_dir()) or is_intact(settings.model_cache / part.name)
        for part in model.parts
    )


def fallback_advice(settings: "Settings") -> str:
    """What to tell a user for whom `auto` found no model to fall back on."""
    if settings.model != AUTO:
        return ""
    choices = (
        f"{m.name} ({m.weights.download_mb:,} MB)" for m in (LOCAL, LOCAL_SMALL) if m.weights
    )
    return f"To download a model that answers on this machine, choose {' or '.join(choices)}."


def embeds_remotely(settings: "Settings") -> bool:
    """Whether whole pages go to Gemini to be indexed."""
    return settings.embedder == "gemini"


def local_embedder(settings: "Settings", *, english: bool = True) -> ModelSpec | None:
    """The model that makes vectors on this machine, unless Gemini makes them."""
    if embeds_remotely(settings):
        return None
    return EMBEDDER if english and settings.embedder == "local" else MULTILINGUAL_EMBEDDER


def needs_gemini_key(settings: "Settings") -> bool:
    return answer_model(settings.model).is_gemini or embeds_remotely(settings)

"""Model folders on the Hugging Face Hub.

"owner/name" could as well be a mistyped folder, and a slip must not reach the network or fetch a stranger's model.
So only the Hub's own address form, hf://owner/name, is taken for a Hub id.
"""

import re
from collections.abc import Iterable
from pathlib import Path, PurePath

from mightnot.errors import DownloadError, InputError, needs_extra

_PREFIX = "hf://"
_NAME = r"\w[\w.-]*"
_ADDRESS = re.compile(
    rf"{_PREFIX}(?P<repo>{_NAME}/{_NAME})(@(?P<revision>refs/pr/\d+|{_NAME}))?(?P<folder>(/{_NAME})*)/?", re.ASCII
)
_LIKE_AN_ID = re.compile(rf"(?:https://huggingface\.co/)?({_NAME}/{_NAME})/?", re.ASCII)


def _spelled(source: str | PurePath) -> str:
    # A Path has folded the two slashes into one.
    return re.sub("^hf:/+", _PREFIX, source.as_posix() if isinstance(source, PurePath) else str(source))


def is_address(source: str | Path) -> bool:
    return _spelled(source).startswith(_PREFIX)


def address_meant(source: str | Path) -> str | None:
    """The address to suggest for a missing folder that is spelled like a Hub id."""
    found = _LIKE_AN_ID.fullmatch(_spelled(source))
    return _PREFIX + found[1] if found else None


def download(source: str | Path, names: Iterable[str]) -> Path:
    """Bring those of `names` that the address has into the Hub's cache, which also serves when offline."""
    address = _spelled(source)
    malformed = InputError(f"{address} is not a Hub address; write hf://OWNER/NAME[@REVISION][/FOLDER]")
    if not (parts := _ADDRESS.fullmatch(address)):
        raise malformed
    with needs_extra("hub", "A model on the Hugging Face Hub"):
        from huggingface_hub import errors, snapshot_download

    repo, revision, folder = parts["repo"], parts["revision"], parts["folder"]
    wanted = [f"{folder}/{name}".lstrip("/") for name in names]
    try:
        snapshot = snapshot_download(repo, revision=revision, allow_patterns=wanted, library_name="mightnot")
    except errors.HFValidationError:
        raise malformed from None
    except errors.RevisionNotFoundError:
        raise DownloadError(f"{repo} has no revision {revision or 'main'}; name a branch, a tag or a commit") from None
    except errors.RepositoryNotFoundError:
        raise DownloadError(
            f"the Hub has no model {repo} that you may read; check the name, or set HF_TOKEN for a private one"
        ) from None
    # Which HTTP library raises a broken transfer depends on the Hub client's version.
    except Exception as error:
        if isinstance(error, OSError) and error.filename:  # the cache's fault, not the network's
            raise
        raise DownloadError(
            f"{address} is not in the cache and could not be fetched ({type(error).__name__}); "
            "check the connection and HF_HUB_OFFLINE, then try again"
        ) from error
    return Path(snapshot + folder)

"""What can be told from a bot file's text, without running it."""

import hashlib
import re
from pathlib import Path

SOURCE_LIMIT = 20_000_000  # bytes
IMPORT_LINE = re.compile(r"^[ \t]*(?:import|from)\s[^#\n]*", re.MULTILINE)
MODEL_SUFFIXES = (".safetensors", ".npy", ".npz", ".pt", ".pth", ".pkl", ".onnx", ".zip")


def read_source(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(SOURCE_LIMIT)


def imported_names(source: str) -> set[str]:
    """Every word on its import lines."""
    return set(re.findall(r"\w+", " ".join(IMPORT_LINE.findall(source))))


def _own_sources(path: Path) -> dict[Path, str]:
    """The file, and the modules in its folder that it imports, directly or not."""
    sources = {}
    pending = [path]
    while pending:
        module = pending.pop()
        if module in sources or not module.is_file():
            continue
        sources[module] = read_source(module)
        for name in imported_names(sources[module]):
            pending += [path.with_name(f"{name}.py"), *path.with_name(name).glob("**/*.py")]
    return sources


def code_edition(path: Path) -> str:
    """Changes with the file, with its own modules, and with a model beside it that they name or are named like."""
    sources = _own_sources(path)
    text = " ".join((path.stem, *sources.values()))
    models = [file for file in path.parent.iterdir() if file.suffix.lower() in MODEL_SUFFIXES and file.stem in text]
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, (*sources, *models))):
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()

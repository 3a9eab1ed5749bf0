"""Python loads this first when a sweep starts it. It has the user's own code run from the sweep's snapshot, so that all
runs see one version of it, and tells the sweep which files a run has depended on. See simulator/study/policy_watch.hpp.
"""
from __future__ import annotations

import os
import site
import sys
from importlib import machinery, util
from types import CodeType

SCRIPT = "KUMOSIM_SCRIPT"
INSTALLED = tuple(os.path.join(os.path.realpath(folder), "") for folder in (
    os.path.dirname(os.__file__), site.getusersitepackages(), *site.getsitepackages()))


def tell(use: str, path: str) -> None:
    os.write(LOG, os.fsencode(f"{use} {path}\0"))


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def copy_of(path: str) -> str:
    """Whichever run first needs a file puts it into the snapshot."""
    copy = os.environ["KUMOSIM_SNAPSHOT"] + path
    if not os.path.exists(copy):
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        partial = f"{copy}.{os.urandom(8).hex()}"
        with open(partial, "wb") as file:
            file.write(read(path))
        try:
            os.link(partial, copy)
        except FileExistsError:
            pass  # another run was quicker
        os.remove(partial)
    return copy


def load_modules_from_snapshot() -> None:
    usual = machinery.SourceFileLoader.get_code

    def get_code(loader: machinery.SourceFileLoader, name: str) -> CodeType | None:
        path = os.path.realpath(loader.path)
        if path.startswith(INSTALLED):
            return usual(loader, name)
        source = read(copy_of(path))
        tell("copied", path)
        code: CodeType = compile(source, loader.path, "exec", dont_inherit=True)
        return code

    setattr(machinery.SourceFileLoader, "get_code", get_code)


def note_other_files(event: str, details: tuple[object, ...]) -> None:
    if event == "import" and isinstance(details[1], str):  # only a compiled extension comes with its file
        path = os.path.realpath(details[1])
        if not path.startswith(INSTALLED):
            copy_of(path)
            tell("read", path)
    elif event == "open" and isinstance(details[0], (str, bytes, os.PathLike)) and isinstance(details[2], int):
        if details[2] & (os.O_WRONLY | os.O_RDWR):
            tell("wrote", os.path.realpath(os.fsdecode(details[0])))


def run_script_from_snapshot() -> None:
    """Python reads a script itself. If that has been edited, Python starts again on the copy, posing as the script."""
    if SCRIPT in os.environ:
        sys.argv[0] = os.environ.pop(SCRIPT)
        sys.path.insert(0, os.path.dirname(os.path.realpath(sys.argv[0])))
        sys.modules["__main__"].__file__ = os.path.abspath(sys.argv[0])
        return
    path = os.path.realpath(sys.argv[0])
    if not os.path.isfile(path) or path.startswith(INSTALLED):
        return
    copy = copy_of(path)
    tell("copied", path)
    if read(copy) != read(path):
        os.environ[SCRIPT] = sys.argv[0]
        options = sys.orig_argv[1:len(sys.orig_argv) - len(sys.argv)]
        os.execv(sys.executable, [sys.executable, *options, copy, *sys.argv[1:]])


def load_the_usual_sitecustomize() -> None:
    others = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(util.module_from_spec(spec))


LOG = os.open(os.environ["KUMOSIM_FILE_LOG"], os.O_WRONLY | os.O_APPEND)
run_script_from_snapshot()
load_modules_from_snapshot()
sys.addaudithook(note_other_files)
load_the_usual_sitecustomize()

"""Stanza's own downloader, with a stand-in for the one function of it that uses the network."""

import hashlib
import json
import socket
from pathlib import Path

import pytest

from cmpwb.language.stanza_models import PROCESSORS, official_folder
from cmpwb_store.errors import CmpwbError

FILES = {f"{name}/x.pt": name.encode() * 9 for name in [*PROCESSORS.split(","), "pretrain"]}


class Server:
    """The connection drops after `allowed` files."""

    def __init__(self):
        english = {
            name.split("/")[0]: {"x": {"md5": hashlib.md5(content).hexdigest()}}
            for name, content in FILES.items()
        }
        english["pos"]["x"]["dependencies"] = [{"model": "pretrain", "package": "x"}]
        english["packages"] = {"default": dict.fromkeys(PROCESSORS.split(","), "x")}
        listed = json.dumps({"url": "mock:{filename}", "en": english}).encode()
        self.files, self.sent, self.allowed = FILES | {"list": listed}, [], 99

    def __call__(self, url, path, *_):
        name = "list" if url.endswith(".json") else url.removeprefix("mock:")
        if len(self.sent) >= self.allowed:
            Path(path).write_bytes(self.files[name][:5])
            raise ConnectionError
        Path(path).write_bytes(self.files[name])
        self.sent.append(name)


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setattr("stanza.resources.common.DEFAULT_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr("stanza.resources.common.download_file", server := Server())
    return server


def held(folder):
    return {f"{path.parent.name}/{path.name}": path.read_bytes() for path in folder.glob("en/*/*")}


@pytest.mark.parametrize("allowed", range(len(FILES) + 1))
def test_a_download_that_was_cut_short_resumes(server, allowed):
    server.allowed = allowed
    with pytest.raises(CmpwbError, match=r"could not be downloaded.*--parser bundled"):
        official_folder()
    server.allowed = 99
    assert held(official_folder()) == FILES
    assert sorted(server.sent) == sorted(server.files)


@pytest.mark.parametrize("damaged", ["en/pretrain/x.pt", "en/pos/x.pt", "resources.json"])
def test_only_a_damaged_file_is_fetched_again(server, damaged):
    path = official_folder() / damaged
    whole = path.read_bytes()
    path.write_bytes(whole[:7])
    server.sent.clear()
    official_folder()
    assert path.read_bytes() == whole and len(server.sent) == 1


def test_whole_models_need_no_network(server):
    official_folder()
    server.allowed = 0
    assert held(official_folder()) == FILES and socket.getdefaulttimeout() is None

from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which is kept beside the checkout and may be absent."""
    folder = Path(__file__).parents[2] / "shared" / "corpora"
    if not folder.is_dir():
        pytest.skip("the public corpora are not here")
    return folder

import decimal

import numpy as np
import pytest

from cmpwb.formats.inputs import read
from cmpwb.formats.source import ReadOptions
from cmpwb_store.errors import CmpwbError

pd = pytest.importorskip("pandas")


def records(frame, **options):
    return list(read(frame, ReadOptions(**options)))


def test_a_frames_values_arrive_as_they_were_written():
    frame = pd.DataFrame(
        {
            "review": ["Light.", "Slow.", np.nan],
            "stars": np.array([4.1, np.nan, 2], "float32"),
            "votes": pd.array([3, None, 1], "Int64"),
            "day": pd.to_datetime(["2024-03-01", None, "2024-03-02"]),
            "shop": pd.Categorical(["a", "b", "a"]),
            "order": [decimal.Decimal("1234567890123456789"), None, "x"],
            "sizes": [np.array([1, 2]), None, None],
            7: [True, False, True],
        },
        index=pd.Index(["r1", "r2", "r3"], name="id"),
    )
    first, second, empty = records(frame, subject_column="shop")
    assert (first.id, first.id_given, first.text, first.subject) == ("r1", True, "Light.", "a")
    assert first.meta == {
        **{"stars": 4.1, "votes": 3, "day": "2024-03-01", "shop": "a"},
        **{"order": 1234567890123456789, "sizes": [1, 2], "7": True},
    }
    assert second.meta == {"shop": "b", "7": False}
    assert empty == (3, "there is no text in 'review'")


def test_an_index_with_no_name_is_no_column():
    [record] = records(pd.DataFrame({"text": ["Fine."]}, index=[41]))
    assert (record.id, record.id_given, record.meta) == ("1", False, {})


def test_a_frame_that_lacks_the_column_says_so():
    with pytest.raises(CmpwbError, match="The frame: there is no column 'body'"):
        records(pd.DataFrame({"text": ["Fine."]}), text_column="body")

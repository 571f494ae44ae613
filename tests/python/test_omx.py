"""OMX against openmatrix."""

import numpy as np
import openmatrix

import apsp


def test_openmatrix_opens_what_is_saved(tmp_path):
    apsp.save([(30, 10, 1.5), (10, 20, 2)], tmp_path / "skim.omx")
    with openmatrix.open_file(tmp_path / "skim.omx") as file:
        assert file.list_matrices() == ["distance"] and file.shape() == (3, 3)
        place = file.mapping("main_index")
        assert file["distance"][place[30], place[20]] == 3.5
        assert file["distance"][place[20], place[30]] == np.inf


def test_what_openmatrix_saves_is_a_graph(tmp_path):
    with openmatrix.open_file(tmp_path / "skims.omx", "w") as file:
        file["time"] = np.array([[0, 1, 7], [5, 0, 2], [4, 9, 0]], np.float32)
        file["toll"] = np.ones((3, 3))
        file.create_mapping("taz", [7, 8, 5])
    result = apsp.solve(tmp_path / "skims.omx", table="time")
    assert result.rows == [7, 8, 5]
    assert result.tolist() == [[0, 1, 3], [5, 0, 2], [4, 5, 0]]

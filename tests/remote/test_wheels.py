from importlib import metadata

import pytest
from packaging.markers import default_environment

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.remote.wheels import Machine, fetch
from tests.remote.wheelhouse import write_wheel

ALPINE_TAG = "cp313-cp313-musllinux_1_2_s390x"
ALPINE = Machine(
    "cp",
    ["cp313", "abi3", "none"],
    ["linux_s390x", "musllinux_1_2_s390x"],
    {
        **default_environment(),
        "python_version": "3.13",
        "python_full_version": "3.13.0rc1",
        "platform_machine": "s390x",
    },
)


def fetched(tmp_path, *requirements):
    return {w.name: w.version for w in fetch(ALPINE.needs(requirements, ["asked"]), ALPINE, tmp_path)}


def test_markers_are_read_as_the_host_would(wheelhouse, tmp_path):
    needs = ["there; platform_machine == 's390x'", "here; platform_machine != 's390x'"]
    write_wheel(wheelhouse, "top", "1", requires=needs)
    write_wheel(wheelhouse, "here", "1")
    write_wheel(wheelhouse, "there", "1", tag=ALPINE_TAG)
    write_wheel(wheelhouse, "there", "2", tag="cp313-cp313-manylinux_2_17_x86_64")
    assert fetched(tmp_path, "top; extra == 'asked'", "absent; extra == 'other'") == {
        "top": "1",
        "there": "1",
    }


def test_local_versions_are_kept_unless_they_do_not_fit(wheelhouse, tmp_path):
    for version in (metadata.version("click"), "999"):
        write_wheel(wheelhouse, "click", version)
    write_wheel(wheelhouse, "zstandard", "999", tag=ALPINE_TAG)
    assert fetched(tmp_path, "click", "zstandard") == {"click": metadata.version("click"), "zstandard": "999"}


def test_a_missing_wheel_is_named_with_the_platform(wheelhouse, tmp_path):
    with pytest.raises(ReclawError, match=r"Python 3\.13 on musllinux_1_2_s390x.*absent"):
        fetched(tmp_path, "absent")


@pytest.mark.download
def test_the_index_has_every_dependency_for_a_host_unlike_this_one(tmp_path):
    markers = {**ALPINE.markers, "platform_machine": "aarch64", "python_full_version": "3.13.1"}
    machine = Machine("cp", ALPINE.abis, ["musllinux_1_2_aarch64", "musllinux_1_1_aarch64"], markers)
    wheels = fetch(machine.needs(metadata.requires("reclaw-tui"), []), machine, tmp_path)
    compiled = [wheel.path.name for wheel in wheels if not wheel.path.name.endswith("-any.whl")]
    assert compiled and all("musllinux" in name and "aarch64" in name for name in compiled)

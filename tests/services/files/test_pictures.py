"""Which files are taken as pictures."""

import subprocess
import sys

import pytest
from PIL import ExifTags, Image

from domain.errors import Malformed
from services.files.pictures import check, upright
from tests.support.pictures import blank_png, noise, saved

UNDER_A_CAP = """
import pathlib, resource, sys, psutil
from domain.errors import Problem
from services.files.pictures import check

resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (50 << 20),) * 2)
for path in sys.argv[1:]:
    try:
        check(pathlib.Path(path).read_bytes())
    except Problem as problem:
        print(problem.detail)
"""


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_file_that_is_cut_short_anywhere_is_refused(kind):
    file = saved(noise(64, 64), kind)
    for length in range(0, len(file) - 20, 97):
        with pytest.raises(Malformed):
            check(file[:length])


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize("orientation", [0, 3, 5, 6, 8])
def test_the_size_that_is_given_is_that_of_the_upright_picture(kind, orientation):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = orientation
    file = saved(noise(48, 16), kind, exif=exif)
    assert check(file)[1:] == upright(file).size == ((16, 48) if 5 <= orientation <= 8 else (48, 16))


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_webp_comes_back_whole_from_its_process_and_one_that_is_damaged_inside_is_refused(mode):
    picture = noise(50, 70)
    picture.putalpha(noise(50, 70, seed=1).getchannel(0))
    file = saved(picture := picture.convert(mode), "WEBP", lossless=True, exact=True)
    assert upright(file).tobytes() == picture.tobytes()
    with pytest.raises(Malformed):
        check(file[:25] + b"\xff" * (len(file) - 25))


def test_a_photo_with_a_tag_of_the_wrong_type_is_still_turned():
    (exif := Image.Exif()).update({ExifTags.Base.Orientation: 6, ExifTags.Base.Make: "odd"})
    make, resolution = b"\x01\x0f\x00\x02", b"\x01\x1a\x00\x02"
    assert make in (tags := exif.tobytes())
    assert upright(saved(noise(48, 16), "JPEG", exif=tags.replace(make, resolution))).size == (16, 48)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux holds a process to this cap.")
def test_a_small_file_that_unpacks_to_a_huge_picture_is_refused_under_a_cap_on_memory(tmp_path):
    def patched(file, start, data):
        return file[:start] + data + file[start + len(data) :]

    jpeg, side = saved(small := noise(16, 16), "JPEG"), 16_000
    files = [
        (blank_png(side, side), "16,000 by 16,000"),
        (blank_png(1, 70_000), "1 by 70,000"),
        (patched(jpeg, jpeg.index(b"\xff\xc0") + 5, side.to_bytes(2) * 2), "16,000 by 16,000"),
        (patched(saved(small, "WEBP"), 26, side.to_bytes(2, "little") * 2), "16,000 by 16,000"),
        (patched(saved(small, "WEBP", lossless=True), 21, b"\xff\xff\xff\x0f"), "16,384 by 16,384"),
        (patched(saved(small, "WEBP", xmp=b"x"), 24, (side - 1).to_bytes(3, "little") * 2), "16,000 by 16,000"),
        (blank_png(8_900, 8_900)[:-1_000], "damaged"),
        (blank_png(8_900, 8_900), "too little memory"),
    ]
    for number, (file, _) in enumerate(files):
        (tmp_path / str(number)).write_bytes(file)
    ran = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *sorted(tmp_path.iterdir())], capture_output=True, text=True
    )
    for (_, cause), said in zip(files, ran.stdout.splitlines(), strict=True):
        assert cause in said

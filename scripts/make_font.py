"""Cut STIX Two Math down to the signs that the lessons use. Needs `pip install fonttools`.

Usage: python scripts/make_font.py STIXTwoMath-Regular.woff2
"""

import sys
from pathlib import Path

from fontTools import subset

TARGET = Path(__file__).parents[1] / "assets" / "web" / "math.woff2"
TEXT = "20-7e,a0,af,b7,d7,2c6,2dc,302-305,398,3b1,3b8,3bb,3bc,2015,2016,203e,2026,210e"
SIGNS = "2208,2211,2212,221a,2225,2229,222a,2248,2264,2265,22c5,22ef,23df"
ITALICS = "1d434-1d467,1d6fc,1d703,1d706,1d707"

if __name__ == "__main__":
    options = ["--flavor=woff2", "--layout-features=ssty,dtls,flac", "--no-hinting"]
    unicodes = f"--unicodes={TEXT},{SIGNS},{ITALICS}"
    subset.main([sys.argv[1], unicodes, f"--output-file={TARGET}", *options])

"""The processor, with the instructions that decide how fast int8 matrix products run. Linux only."""

import platform
import re
from pathlib import Path

INSTRUCTIONS = {
    "avx2": "AVX2",
    "avx512bw": "AVX-512",
    "avx_vnni": "AVX-VNNI",
    "avx512_vnni": "AVX-512 VNNI",
    "amx_int8": "AMX",
    "asimd": "NEON",
    "asimddp": "DotProd",
    "i8mm": "I8MM",
}
"""By the kernel's names for them."""


def processor() -> str:
    """Such as "AMD EPYC (AVX2, no VNNI)"."""
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    flags = fields.get("flags", fields.get("Features", "")).split()
    names = [name for flag, name in INSTRUCTIONS.items() if flag in flags]
    if "flags" in fields and not any("VNNI" in name for name in names):
        names.append("no VNNI")
    return f"{fields.get('model name', platform.machine())} ({', '.join(names)})"

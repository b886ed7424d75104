"""Put the three programs in the wheel, from where pip installs them on the PATH.

They are built with Go, unless scripts/release has built them: then GEVREG_WHEEL_PROGRAMS is their folder,
and GEVREG_WHEEL_PLATFORM their OS/ARCH.
"""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The Linux programs are static, so any C library will do. Go 1.26 needs macOS 12.
TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}
PACKAGES = ("./driver/gevreg", "./mapper/gevmap", "./reducer/gevreduce")


class Programs(BuildHookInterface):  # type: ignore[type-arg,misc,unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.built = tempfile.TemporaryDirectory(prefix="gevreg-")
        if platform := os.environ.get("GEVREG_WHEEL_PLATFORM"):
            if platform not in TAGS:
                raise ValueError(f"there is no wheel for {platform}; choose from {', '.join(TAGS)}")
            folder, tag = os.environ["GEVREG_WHEEL_PROGRAMS"], TAGS[platform]
        else:
            folder, tag = self.built.name, sysconfig.get_platform().replace("-", "_").replace(".", "_")
            if not (go := shutil.which("go")):
                raise OSError("building gevreg from source needs Go 1.26 (https://go.dev/dl); install it, or install a wheel")
            env = os.environ | {"CGO_ENABLED": "0", "GOOS": "", "GOARCH": ""}
            subprocess.run([go, "build", "-trimpath", "-ldflags=-s", "-o", folder, *PACKAGES], cwd=self.root, env=env, check=True)
        suffix = ".exe" if tag.startswith("win") else ""
        names = [Path(package).name + suffix for package in PACKAGES]
        build_data.update(tag=f"py3-none-{tag}", pure_python=False, shared_scripts={os.path.join(folder, name): name for name in names})

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.built.cleanup()

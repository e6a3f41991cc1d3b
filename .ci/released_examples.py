"""Runs the Rust examples of a release's README, guides and crates against today's libraries.

The argument is a folder with that release's files.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = ["cargo", "test", "--workspace", "--release", "--no-run", "--locked", "--message-format", "json"]


def libraries() -> dict[str, Path]:
    """Each of our crates under both its names, and `tempfile`, which the examples use too."""
    found = {}
    for line in subprocess.check_output(BUILD, text=True).splitlines():
        built = json.loads(line)
        for file in built.get("filenames", []):
            name = built["target"]["name"]
            if file.endswith(".rlib") and (name.startswith("gasmap") or name == "tempfile"):
                found[name] = found[name.removeprefix("gasmap_")] = Path(file)
    return found


def pages(release: Path) -> dict[str, str]:
    """The texts that hold examples in Rust, by their files."""
    found = {}
    for path in [release / "README.md", *sorted(release.glob("docs/**/*.md"))]:
        found[path] = "\n".join(re.findall(r"^```rust\n.*?^```$", path.read_text(), re.DOTALL | re.MULTILINE))
    for path in sorted(release.glob("**/src/lib.rs")):
        found[path] = "\n".join(re.findall(r"^//! ?(.*)$", path.read_text(), re.MULTILINE))
    return {str(path.relative_to(release)): text for path, text in found.items() if "```" in text}


def main() -> None:
    release, built = Path(sys.argv[1]).resolve(), libraries()
    links = [f"--extern={name}={file}" for name, file in built.items()]
    links.append(f"-Ldependency={built['tempfile'].parent}")
    examples = pages(release)
    with tempfile.TemporaryDirectory() as folder:
        for name, text in examples.items():
            page = Path(folder, name.replace("/", "-") + ".md")
            page.write_text(text)
            command = ["rustdoc", "--test", "--edition=2024", *links, str(page)]
            outcome = subprocess.run(command, cwd=release, capture_output=True, text=True, check=False)
            if outcome.returncode != 0 or not re.search(r"ok\. [1-9]", outcome.stdout):
                sys.exit(f"{outcome.stdout}{outcome.stderr}The example of the release's {name} no longer works")
    if "README.md" not in examples:
        sys.exit(f"{release} holds no release")
    print(f"The examples in {len(examples)} files of the release still work")


if __name__ == "__main__":
    main()

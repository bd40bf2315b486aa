"""Gives each test a scratch home with a project in it."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def project(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    project = tmp_path.resolve() / "project"
    for folder in [".git", "outbox"]:
        (project / folder).mkdir(parents=True)
    (project / "outbox/draft").write_text("Dear all")
    (project / "build.sh").write_text("echo built | tee -a build.log")
    monkeypatch.setenv("HOME", str(project.parent))
    for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(project)
    return project

"""Runs a workflow's file and action.yml as GitHub's manual describes it, as far as the project's own files need."""

import itertools
import json
import re
import shutil
import tempfile
from pathlib import Path

import yaml

from harness.ci_jobs import Job, Jobs, Machine
from harness.drops import put
from harness.github_objects import REPOSITORY
from harness.paths import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
ACTION_REPOSITORY = "your-org/tcid_exporter"
SHELLS = {None: "bash -e", "bash": "bash --noprofile --norc -eo pipefail"}
_run_ids = itertools.count(9_000_000_001)


def evaluate(expression, contexts):
    def look_up(path):
        first, *keys = path.split(".")
        value = contexts[first]
        for key in keys:
            value = (value or {}).get(key)
        return value

    def in_python(word):
        operators = {"&&": " and ", "||": " or ", "!": " not ", "cancelled()": "False"}
        return word[0] if word[0][0] == "'" else operators.get(word[0], f"look_up({word[0]!r})")

    return eval(re.sub(r"'[^']*'|&&|\|\||!(?!=)|cancelled\(\)|[a-z][\w.-]*", in_python, expression).strip())


def expand(value, contexts):
    if isinstance(value, dict):
        return {key: expand(each, contexts) for key, each in value.items()}
    text = json.dumps(value) if isinstance(value, bool) else str(value)
    return re.sub(r"\$\{\{(.*?)}}", lambda it: str(evaluate(it[1], contexts) or ""), text)


def should_run(item, contexts, all_passed):
    condition = item.get("if", "'yes'").removeprefix("${{").removesuffix("}}")
    return (all_passed or "cancelled()" in condition) and evaluate(condition, contexts)


def event_of(name, change, number=None, target="main"):
    """The context `github`, for a run that a change starts."""
    github = {"event_name": name, "sha": change.commit, "ref": f"refs/heads/{target}", "base_ref": ""}
    event = {"repository": {"default_branch": "main"}}
    if name == "pull_request":
        github |= {"ref": f"refs/pull/{number}/merge", "base_ref": target}
        event["pull_request"] = {"number": number, "head": {"sha": change.head}, "base": {"sha": change.base}}
    if name == "merge_group":
        github["ref"] = f"refs/heads/gh-readonly-queue/{target}/pr-{number}-{change.base}"
        event["merge_group"] = {"base_ref": f"refs/heads/{target}", "base_sha": change.base, "head_sha": change.commit}
    return github | {"event": event, "run_id": next(_run_ids), "run_attempt": 1, "repository": REPOSITORY}


class WorkflowRun:
    """`site` is a GitHubSite. `secrets` is None for a fork, whose token may only read."""

    def __init__(self, folder, site, github, secrets, repository=None):
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.artifacts = self.folder / "artifacts"
        self.site, self.secrets, self.repository = site, secrets, repository
        self.github = github | {"server_url": site.url, "api_url": site.url + "/api/v3"}

    def run(self, text, only=None):
        """Runs the jobs, or those named in `only`, in the file's order."""
        workflow, jobs = yaml.safe_load(text), Jobs()
        assert self.github["event_name"] in workflow[True]  # YAML reads the key `on` as true.
        for name, job in workflow["jobs"].items():
            needed = [it.passed for other, it in jobs.items() if other.split()[0] == job.get("needs")]
            if (only and name not in only) or not should_run(job, {"github": self.github}, all(needed)):
                continue
            matrix = job.get("strategy", {}).get("matrix", {})
            for cell in itertools.product(*matrix.values()):
                whole = {"permissions": workflow.get("permissions", {})} | job
                whole["env"] = workflow.get("env", {}) | job.get("env", {})
                jobs[" ".join(map(str, (name, *cell)))] = self.run_job(name, whole, dict(zip(matrix, cell)))
        return jobs

    def run_job(self, name, job, matrix=None, machine=None):
        machine = machine or Machine(self.folder)
        may_write = self.secrets is not None and job.get("permissions", {}).get("pull-requests") == "write"
        github = self.github | {"job": name}
        machine.env |= {f"GITHUB_{key.upper()}": str(value) for key, value in github.items() if key != "event"}
        machine.env |= {
            "GITHUB_ACTIONS": "true",
            "GITHUB_REF_NAME": github["ref"].split("/", 2)[2],
            "GITHUB_EVENT_PATH": str(put(machine.folder / "event.json", github["event"])),
            "GITHUB_PATH": str(put(machine.folder / "path", "")),
            "GITHUB_STEP_SUMMARY": str(put(machine.folder / "summary", "")),
            "RUNNER_TEMP": str(machine.temp),
        }
        machine.env = {"RUNNER_OS": "Linux", "RUNNER_ARCH": "X64"} | machine.env
        github["token"] = self.site.WRITE_TOKEN if may_write else self.site.READ_TOKEN
        contexts = {"github": github, "secrets": self.secrets, "matrix": matrix, "vars": {}}
        passed = self._run_steps(job["steps"], machine, contexts | {"env": expand(job.get("env", {}), contexts)})
        return Job(passed, machine.log, (machine.folder / "summary").read_text())

    def _run_steps(self, steps, machine, contexts):
        passed = True
        for step in steps:
            if should_run(step, contexts, passed):
                passed &= self._run_step(expand(step, contexts), machine, contexts)
        return passed

    def _run_step(self, step, machine, contexts):
        env = contexts["env"] | step.get("env", {})
        if "run" in step:
            path = ":".join([*(machine.folder / "path").read_text().splitlines()[::-1], machine.env["PATH"]])
            directory = step.get("working-directory", ".")
            return machine.run(SHELLS[step.get("shell")], step["run"], env | {"PATH": path}, directory)
        action, given = step["uses"].partition("@")[0], step.get("with", {})
        if action == ACTION_REPOSITORY:
            assert set(given) <= set(ACTION["inputs"])
            own = {
                "inputs": {name: it.get("default", "") for name, it in ACTION["inputs"].items()} | given,
                "github": contexts["github"] | {"action_repository": action},
                "env": env | {"GITHUB_ACTION_PATH": str(ROOT)},
            }
            return self._run_steps(ACTION["runs"]["steps"], machine, own)
        path = machine.workspace / given.get("path", ".")
        if action == "actions/checkout":
            machine.check_out(self.repository, self.github["sha"], given.get("fetch-depth", 1))
        elif action == "actions/upload-artifact":
            if path.exists():
                shutil.copytree(path, self.artifacts / given["name"])
        elif action == "actions/download-artifact":
            for artifact in self.artifacts.glob(given.get("name") or given["pattern"]):
                shutil.copytree(artifact, path if "name" in given else path / artifact.name, dirs_exist_ok=True)
        else:
            assert action == "actions/setup-python"
        return True

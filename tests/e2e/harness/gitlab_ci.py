"""Runs a .gitlab-ci.yml as GitLab's manual describes it, as far as the project's example needs."""

import datetime as dt
import itertools
import re
import shutil

import yaml

from harness.ci_jobs import Job, Jobs, Machine

_ids = itertools.count(7001)


def variables_of(source, change, number=None):
    """`source` is push, schedule, or a merge request's event type: merged_result or merge_train."""
    variables = {"GITLAB_CI": "true", "CI_PIPELINE_ID": str(next(_ids)), "CI_COMMIT_SHA": change.commit}
    variables |= {"CI_DEFAULT_BRANCH": "main", "CI_PIPELINE_CREATED_AT": f"{dt.datetime.now(dt.timezone.utc):%FT%TZ}"}
    if number is None:
        return variables | {"CI_PIPELINE_SOURCE": source, "CI_COMMIT_BRANCH": "main", "CI_COMMIT_REF_NAME": "main"}
    request = {"IID": str(number), "EVENT_TYPE": source, "SOURCE_BRANCH_NAME": "main", "TARGET_BRANCH_NAME": "main"}
    request |= {"SOURCE_BRANCH_SHA": change.head, "TARGET_BRANCH_SHA": change.base}
    variables |= {"CI_PIPELINE_SOURCE": "merge_request_event", "CI_COMMIT_REF_NAME": "main"}
    return variables | {f"CI_MERGE_REQUEST_{name}": value for name, value in request.items()}


def first_rule(rules, variables):
    for rule in rules:
        left, operator, right = re.fullmatch(r"\$(\w+) ([!=]=) (\S+)", rule["if"]).groups()
        other = variables.get(right[1:]) if right[0] == "$" else right.strip('"')
        if (variables.get(left) == other) == (operator == "=="):
            return rule
    return None


def run_pipeline(text, folder, repository, variables, only=None):
    """Runs the jobs, or those named in `only`, in the file's order."""
    pipeline, jobs, artifacts = yaml.safe_load(text), Jobs(), {}
    variables = pipeline.pop("variables") | variables
    assert first_rule(pipeline.pop("workflow")["rules"], variables)
    for name, own in pipeline.items():
        job = pipeline.get(own.get("extends"), {}) | own
        needed = [other for other in jobs if other.split()[0] in job.get("needs", ())]
        rule = first_rule(job["rules"], variables)
        if name.startswith(".") or (only and name not in only) or not rule:
            continue
        if rule.get("when") != "always" and not all(jobs[other].passed for other in needed):
            continue
        total = job.get("parallel", 1)
        for index in range(1, total + 1):
            env = variables | job.get("variables", {}) | {"CI_JOB_NAME": name, "CI_NODE_TOTAL": str(total)}
            env["CI_JOB_URL"] = f"https://gitlab.example/jobs/{next(_ids)}"
            if total > 1:
                env |= {"CI_JOB_NAME": f"{name} {index}/{total}", "CI_NODE_INDEX": str(index)}
            machine = Machine(folder)
            machine.check_out(repository, env["CI_COMMIT_SHA"], env.get("GIT_DEPTH", 20))
            for path in (path for other in needed for path in artifacts.get(other, ())):
                shutil.copytree(path, machine.workspace / path.name, dirs_exist_ok=True)
            passed = machine.run("bash -eo pipefail", "\n".join(job.get("before_script", []) + job["script"]), env)
            label = f"{name} {index}" if total > 1 else name
            jobs[label] = Job(passed, machine.log)
            kept = job.get("artifacts", {})
            if passed or kept.get("when") == "always":
                artifacts[label] = [it for path in kept.get("paths", ()) for it in machine.workspace.glob(path)]
    return jobs

# Copy this to .gitlab-ci.yml, and add a nightly schedule. Add the variable TCID_TOKEN, masked but not protected, so that
# merge requests get it. Change the two addresses, and the lines that install and run your tests.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"    # also merged results and merge trains
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

variables:    # Written out, because a fork gets none of the project's variables.
  TCID_URL: https://tcid.example
  TCID_ARCHIVE: https://downloads.example/tcid_exporter-0.3.0.linux-amd64.tar.gz

.linux:
  image: python:3.13
  rules: [{if: $CI_PIPELINE_SOURCE != "schedule"}]
  before_script:
    - pip install -r requirements.txt
    - tcid=$(mktemp -d) && export PATH="$tcid:$PATH"
    - curl -sSfL --retry 5 "$TCID_ARCHIVE" | tar -xz --strip-components 1 -C "$tcid"
    - |
      upload() { test -z "$TCID_TOKEN" || tcid_exporter upload --hardware linux "$@" || echo "The upload failed."; }
      # Status 2 means that the exporter gave no baseline. Then an empty history stands in, and every failure is new.
      gate() {
        tcid_exporter gate --hardware linux "$@" ||
          { test $? = 2 && tcid_exporter gate --hardware linux --source "linux=$(mktemp -d)" "$@"; }
      }

# Each shard runs its failed tests again, uploads its report, and fails on a new failure.
test:
  extends: .linux
  parallel: 2
  script:
    - reports=reports/shard-$CI_NODE_INDEX-of-$CI_NODE_TOTAL
    - git ls-files 'tests/*test_*.py' | split -n "r/$CI_NODE_INDEX/$CI_NODE_TOTAL" |
      xargs pytest --junitxml "$reports/junit.xml" || true    # The gate decides.
    - tcid_exporter confirm --runner pytest --hardware linux --retries 0 "$reports" -- pytest
    - upload "$reports"
    - gate "$reports"
  artifacts: {when: always, paths: [reports]}

# Judges all shards together, so it also sees tests that are missing.
gate:
  extends: .linux
  needs: [test]
  rules: [{if: $CI_PIPELINE_SOURCE != "schedule", when: always}]
  script:
    - gate reports

# With curl alone. On a push, in a fork, or if the upload fails, pytest's own status decides.
macos:
  tags: [saas-macos-medium-m1]
  rules: [{if: $CI_PIPELINE_SOURCE != "schedule"}]
  script:
    - pip install -r requirements.txt
    - |
      code=0; pytest --junitxml junit.xml || code=$?
      test -n "$TCID_TOKEN" || exit "$code"
      branch=$CI_COMMIT_BRANCH${CI_MERGE_REQUEST_IID:+pull/$CI_MERGE_REQUEST_IID}${CI_COMMIT_TAG:+tags/$CI_COMMIT_TAG}
      run=(--url-query hardware=macos --url-query "run=$CI_PIPELINE_ID" --url-query "commit=$CI_COMMIT_SHA"
        --url-query "branch=$branch")
      curl -sS --fail-with-body --retry 5 --oauth2-bearer "$TCID_TOKEN" --data-binary @junit.xml "${run[@]}" \
        --url-query "base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" \
        --url-query "base_branch=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" --url-query "default_branch=$CI_DEFAULT_BRANCH" \
        --url-query "job=$CI_JOB_NAME" --url-query "job_url=$CI_JOB_URL" \
        "$TCID_URL/api/v1/upload?file=junit.xml" || exit "$code"
      test -n "$CI_MERGE_REQUEST_IID" || exit "$code"
      curl -sS --fail-with-body --retry 5 "${run[@]}" "$TCID_URL/api/v1/gate?check=1&format=text"

# The slow tests. A night has many commits, so `bisect` finds the one that broke a test.
nightly:
  extends: .linux
  rules: [{if: $CI_PIPELINE_SOURCE == "schedule"}]
  variables: {GIT_DEPTH: "0"}
  script:
    - pytest --junitxml reports/junit.xml slow_tests || true
    - tcid_exporter confirm --runner pytest --hardware linux --suite nightly reports -- pytest slow_tests
    - upload --suite nightly reports
    - tcid_exporter bisect --runner pytest --hardware linux --suite nightly -- pytest slow_tests
    - gate --suite nightly reports

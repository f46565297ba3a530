# Copy this to .github/workflows/tests.yml, and add the secret TCID_TOKEN. Change TCID_URL, the owner of the action,
# and the lines that install and run your tests. Make every job but nightly a required check.
name: Tests

on:
  push: {branches: [main]}
  pull_request:
  merge_group:
  schedule: [{cron: "17 2 * * *"}]

permissions: {contents: read}

env:
  TCID_URL: https://tcid.example    # Written out, because a fork gets neither variables nor secrets.

jobs:
  # Each shard runs its failed tests again, uploads its report, and fails on a new failure.
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    strategy: {fail-fast: false, matrix: {shard: [1, 2]}}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.13"}
      - run: pip install -r requirements.txt
      - run: |
          mapfile -t files < <(git ls-files 'tests/*test_*.py' | split -n r/${{ matrix.shard }}/2)
          pytest --junitxml reports/junit.xml "${files[@]}" || test $? = 1    # 1 means that tests failed
      - uses: your-org/tcid_exporter@v0.3.0
        if: ${{ !cancelled() }}
        with:
          token: ${{ secrets.TCID_TOKEN }}
          hardware: linux
          shard: ${{ matrix.shard }}/2
          runner: pytest
          command: pytest
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: {name: "shard-${{ matrix.shard }}-of-2", path: reports, overwrite: true}

  # Judges all shards together, so it also sees tests that are missing, and keeps the pull request's comment up to date.
  gate:
    needs: test
    if: ${{ !cancelled() && github.event_name != 'schedule' }}
    runs-on: ubuntu-latest
    permissions: {contents: read, pull-requests: write}
    steps:
      - uses: actions/checkout@v4    # It tells which commit a pull request was merged with.
      - uses: actions/download-artifact@v4
        with: {pattern: "shard-*", path: reports}
      - uses: your-org/tcid_exporter@v0.3.0
        with: {hardware: linux}

  # With curl alone. On a push, in a fork, or if the upload fails, pytest's own status decides.
  macos:
    if: github.event_name != 'schedule'
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.13"}
      - run: pip install -r requirements.txt
      - shell: bash
        env:
          TCID_TOKEN: ${{ secrets.TCID_TOKEN }}
          PULL: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha || github.sha }}
          TARGET: ${{ github.base_ref || github.event.merge_group.base_ref }}
          DEFAULT: ${{ github.event.repository.default_branch }}
        run: |
          code=0; pytest --junitxml junit.xml || code=$?
          test -n "$TCID_TOKEN" || exit "$code"
          base=$(test -z "$TARGET" || git cat-file commit "$GITHUB_SHA" | sed -n '2s/^parent //p')
          run=(--url-query hardware=macos --url-query "run=$GITHUB_RUN_ID" --url-query "commit=$COMMIT"
            --url-query "branch=${PULL:+pull/}${PULL:-$GITHUB_REF}")
          curl -sS --fail-with-body --retry 5 --oauth2-bearer "$TCID_TOKEN" --data-binary @junit.xml "${run[@]}" \
            --url-query "base=$base" --url-query "base_branch=$TARGET" --url-query "default_branch=$DEFAULT" \
            --url-query "job_url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" \
            "$TCID_URL/api/v1/upload?file=junit.xml&job=$GITHUB_JOB&attempt=$GITHUB_RUN_ATTEMPT" || exit "$code"
          test -n "$TARGET" || exit "$code"
          code=0; curl -sS --fail-with-body --retry 5 --output gate.md "${run[@]}" \
            "$TCID_URL/api/v1/gate?check=1&format=markdown" || code=$?
          tee -a "$GITHUB_STEP_SUMMARY" <gate.md
          exit "$code"

  # The slow tests. A night has many commits, so `bisect` finds the one that broke a test.
  nightly:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - uses: actions/setup-python@v5
        with: {python-version: "3.13"}
      - run: pip install -r requirements.txt
      - run: pytest --junitxml reports/junit.xml slow_tests || test $? = 1
      - uses: your-org/tcid_exporter@v0.3.0
        if: ${{ !cancelled() }}
        with:
          token: ${{ secrets.TCID_TOKEN }}
          hardware: linux
          suite: nightly
          runner: pytest
          command: pytest slow_tests
      - run: tcid_exporter bisect --runner pytest --hardware linux --suite nightly -- pytest slow_tests
        if: ${{ !cancelled() }}
        env: {TCID_TOKEN: "${{ secrets.TCID_TOKEN }}"}

name: tcid_exporter
description: Run failed tests again, upload the reports, and fail only on new failures. See docs/ci.md.

inputs:
  url:
    description: The exporter's address. By default the variable TCID_URL.
  token:
    description: The upload token. Without one, as in a fork, nothing is uploaded.
  hardware:
    description: Your name for where the tests ran.
    required: true
  suite:
    description: Tells apart jobs that run different tests on one hardware.
  reports:
    description: The folder with the reports.
    default: reports
  runner:
    description: What `command` runs, which is pytest, go, gtest, ctest, jest or vitest.
  command:
    description: The command that runs the tests. With it, failed tests run again first. No shell expands it.
  shard:
    description: Such as 2/4. A shard is judged by itself, and leaves the comment to a job that has all reports.
  allow-subset:
    description: With true, the reports may lack many of the tests.
    default: "false"
  comment:
    description: With false, no pull request comment is written.
    default: "true"
  working-directory:
    description: Where `command` runs, and where `reports` starts from.
    default: .
  release-url:
    description: The address of a folder with the archive and sha256sums.txt. By default this action's own release.

runs:
  using: composite
  steps:
    - name: Install tcid_exporter
      shell: bash
      run: '"$GITHUB_ACTION_PATH/deploy/action/install"'
      env:
        INPUT_RELEASE_URL: ${{ inputs.release-url }}
        # The first is empty under `uses: ./`.
        ACTION_REPOSITORY: ${{ github.action_repository || github.repository }}

    # A step of its own, so that the tests see neither token.
    - name: Run the failed tests again
      if: inputs.command
      shell: bash
      run: '"$GITHUB_ACTION_PATH/deploy/action/confirm"'
      working-directory: ${{ inputs.working-directory }}
      env:
        TCID_URL: ${{ inputs.url || env.TCID_URL }}
        INPUT_HARDWARE: ${{ inputs.hardware }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_RUNNER: ${{ inputs.runner }}
        INPUT_COMMAND: ${{ inputs.command }}

    - name: Upload and gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/deploy/action/gate"'
      working-directory: ${{ inputs.working-directory }}
      env:
        TCID_URL: ${{ inputs.url || env.TCID_URL }}
        TCID_TOKEN: ${{ inputs.token }}
        INPUT_HARDWARE: ${{ inputs.hardware }}
        INPUT_SUITE: ${{ inputs.suite }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ALLOW_SUBSET: ${{ inputs.allow-subset }}
        INPUT_COMMENT: ${{ inputs.comment }}
        GITHUB_TOKEN: ${{ github.token }}
        PULL_NUMBER: ${{ github.event.pull_request.number }}
        PULL_COMMIT: ${{ github.event.pull_request.head.sha }}

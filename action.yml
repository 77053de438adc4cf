name: scalesling
description: Check that every fort is standing when the player arrives, and mark the lines that say otherwise.
branding: {icon: target, color: orange}

inputs:
  paths:
    description: Files or folders, separated by spaces, or one on each line. Default is the config's levels, else levels/.
    default: ""
  config:
    description: A config to use in place of the nearest scalesling.yaml.
    default: ""
  preset:
    description: The Science Birds build that XML levels are for.
    default: ""
  baseline:
    description: Fail only on findings that are new or worse than this baseline's.
    default: ""
  changed-since:
    description: Check only the levels changed since the branch parted from this git ref, which the checkout must have fetched.
    default: ""
  strict:
    description: Set to true to fail on warnings too.
    default: "false"
  run:
    description: >-
      Set to true to start the game, and judge the levels that it builds. This executes the pull request's code and
      its install scripts, so give the job no secrets, and never use it with `pull_request_target`.
    default: "false"
  solve:
    description: Set to true to search each level for a win too, and fail if none is found.
    default: "false"
  diff:
    description: On a pull request, say in the step summary what changed in each level, and keep the page as an artifact.
    default: "true"
  sarif:
    description: Also write a SARIF file here, for code scanning. It covers every level, whatever `changed-since` says.
    default: ""
  report:
    description: Also write the HTML report here, to keep as an artifact.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .

outputs:
  exit-code:
    description: 0 if the levels pass, 1 if one has an error, 2 if the run itself is wrong.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ">=3.11 <3.14" # Box2D has no wheel for 3.14.
        update-environment: false
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SCALESLING_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_PRESET: ${{ inputs.preset }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_SOLVE: ${{ inputs.solve }}
        INPUT_DIFF: ${{ inputs.diff }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_REPORT: ${{ inputs.report }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
    - if: ${{ !cancelled() && steps.check.outputs.diff-page }}
      uses: actions/upload-artifact@v7
      continue-on-error: true
      with:
        name: ${{ steps.check.outputs.diff-name }}
        path: ${{ steps.check.outputs.diff-page }}

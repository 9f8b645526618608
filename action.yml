name: moored
description: Runs the project's checks before and after a pull request, and fails on what got worse.
branding:
  icon: anchor
  color: blue

inputs:
  base:
    description: The branch to compare with. The default is the one that the pull request goes into.
    default: ${{ github.base_ref || github.event.repository.default_branch }}
  fail-on:
    description: The least severity that fails the job, `error` or `warning`.
    default: error
  working-directory:
    description: The project's folder.
    default: .

outputs:
  sarif:
    description: The path of the findings as SARIF, for github/codeql-action/upload-sarif.
    value: ${{ steps.postflight.outputs.sarif }}
  markdown:
    description: The path of the summary, which is also added to the job's page.
    value: ${{ steps.postflight.outputs.markdown }}

runs:
  using: composite
  steps:
    # moored gets a Python of its own, and leaves the one that the project's tests use as it is.
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install moored
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/moored-venv"
        "$RUNNER_TEMP/moored-venv/bin/pip" install --quiet \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - id: postflight
      name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        results=$(mktemp -d "$RUNNER_TEMP/moored-XXXXXX")
        code=0
        MOORED_HOME="$results/home" "$RUNNER_TEMP/moored-venv/bin/moored" postflight --base "$BASE" \
          --fail-on "$FAIL_ON" --sarif "$results/moored.sarif" --markdown "$results/moored.md" || code=$?
        if [ -f "$results/moored.md" ]; then
          cat "$results/moored.md" >> "$GITHUB_STEP_SUMMARY"
          printf 'sarif=%s\nmarkdown=%s\n' "$results/moored.sarif" "$results/moored.md" >> "$GITHUB_OUTPUT"
        fi
        exit "$code"

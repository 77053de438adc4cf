#!/usr/bin/env bash
# The GitHub Action's script. Inputs arrive in the environment and are never expanded as code.
set -euo pipefail

# setup-python was told to leave the job's environment alone, so its Python must be shown its own shared library.
if [ -n "${SCALESLING_PYTHON:-}" ]; then
  export LD_LIBRARY_PATH=$(dirname "$SCALESLING_PYTHON")/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
fi

environment=${RUNNER_TEMP:-$(mktemp -d)}/scalesling-venv
[ -d "$environment" ] || "${SCALESLING_PYTHON:-python3}" -m venv "$environment"
bin=$environment/bin
[ -d "$bin" ] || bin=$environment/Scripts
if [ ! -e "$bin/scalesling" ]; then
  "$bin/python" -m pip install --quiet --disable-pip-version-check "$(dirname "${BASH_SOURCE[0]}")/.."
fi

arguments=()
[ -z "${INPUT_CONFIG:-}" ] || arguments+=("--config=$INPUT_CONFIG")
[ -z "${INPUT_PRESET:-}" ] || arguments+=("--preset=$INPUT_PRESET")
[ -z "${INPUT_BASELINE:-}" ] || arguments+=("--baseline=$INPUT_BASELINE")
[ "${INPUT_STRICT:-false}" != true ] || arguments+=(--strict)

arguments+=(--)
# A line is one path if there is such a file or folder, and otherwise a list of them.
while read -r line; do
  line=${line%$'\r'}
  if [ -e "$line" ]; then words=("$line"); else read -r -a words <<<"$line"; fi
  arguments+=(${words[@]+"${words[@]}"})
done <<<"${INPUT_PATHS:-}"
since=${INPUT_CHANGED_SINCE:+--changed-since=$INPUT_CHANGED_SINCE}

# The other reports are wanted most when the check fails, so its exit code waits until the end.
code=0
"$bin/scalesling" check --format=github ${since:+"$since"} "${arguments[@]}" || code=$?

also_write() {
  local status=0
  [ "$code" -lt 2 ] || return 0
  "$bin/scalesling" "$@" "${arguments[@]}" || status=$?
  [ "$status" -lt 2 ] || code=$status
}
# SARIF covers every level, or code scanning would take the alerts of the unchanged ones for fixed.
[ -z "${INPUT_SARIF:-}" ] || also_write check --format=sarif "--output=$INPUT_SARIF"
[ -z "${INPUT_REPORT:-}" ] || also_write report ${since:+"$since"} "--output=$INPUT_REPORT"

echo "exit-code=$code" >>"${GITHUB_OUTPUT:-/dev/null}"
exit "$code"

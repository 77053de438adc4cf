#!/usr/bin/env bash
# The GitHub Action's script. Inputs arrive in the environment and are never expanded as code.
set -euo pipefail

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
[ -z "${INPUT_CHANGED_SINCE:-}" ] || arguments+=("--changed-since=$INPUT_CHANGED_SINCE")
[ "${INPUT_STRICT:-false}" != true ] || arguments+=(--strict)

arguments+=(--)
paths=${INPUT_PATHS:-}
[[ $paths == *$'\n'* ]] || paths=${paths// /$'\n'}
while IFS= read -r path; do
  [ -z "$path" ] || arguments+=("$path")
done <<<"$paths"

# The other reports are wanted most when the check fails, so its exit code waits until the end.
code=0
"$bin/scalesling" check --format=github "${arguments[@]}" || code=$?

also_write() {
  local status=0
  [ "$code" -lt 2 ] || return 0
  "$bin/scalesling" "$@" "${arguments[@]}" || status=$?
  [ "$status" -lt 2 ] || code=$status
}
[ -z "${INPUT_SARIF:-}" ] || also_write check --format=sarif "--output=$INPUT_SARIF"
[ -z "${INPUT_REPORT:-}" ] || also_write report "--output=$INPUT_REPORT"

echo "exit-code=$code" >>"${GITHUB_OUTPUT:-/dev/null}"
exit "$code"

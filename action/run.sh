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
export PATH=$PATH:$bin

arguments=()
[ "${INPUT_RUN:-false}" != true ] || arguments+=(--run)
[ -z "${INPUT_CONFIG:-}" ] || arguments+=("--config=$INPUT_CONFIG")
# If this fails, the check says what it lacks. A config in a folder that is not checked must not fail the job.
"$bin/python" "$(dirname "${BASH_SOURCE[0]}")/install.py" ${arguments[@]+"${arguments[@]}"} || true

[ -z "${INPUT_PRESET:-}" ] || arguments+=("--preset=$INPUT_PRESET")
[ -z "${INPUT_BASELINE:-}" ] || arguments+=("--baseline=$INPUT_BASELINE")
[ "${INPUT_STRICT:-false}" != true ] || arguments+=(--strict)

option_count=${#arguments[@]}
arguments+=(--)
# A line is one path if there is such a file or folder, and otherwise a list of them.
while read -r line; do
  line=${line%$'\r'}
  if [ -e "$line" ]; then words=("$line"); else read -r -a words <<<"$line"; fi
  arguments+=(${words[@]+"${words[@]}"})
done <<<"${INPUT_PATHS:-}"
since=${INPUT_CHANGED_SINCE:+--changed-since=$INPUT_CHANGED_SINCE}

# The commit that a pull request is compared with. GitHub checks out a merge, whose first parent is the latest base.
base_commit() {
  local parents
  parents=$(git cat-file -p HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')
  if [ "${parents#* }" = "${PULL_REQUEST_HEAD:-} " ]; then echo "${parents%% *}"; else echo "$PULL_REQUEST_BASE"; fi
}

# The check alone decides the exit code, and marks the lines. This only describes the edit.
describe_changes() {
  local base page=${RUNNER_TEMP:-.}/scalesling-diff-$RANDOM$RANDOM.html status=0
  base=$(base_commit) || return
  git cat-file -e "$base" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin "$base" || return
  "$bin/scalesling" diff --format=github "--output=$page" "${arguments[@]:0:option_count}" -- "$base" \
    "${arguments[@]:option_count+1}" | sed '/^::/d' || status=$?
  [ "$status" -lt 2 ] || return
  printf 'diff-page=%s\ndiff-name=%s\n' "$page" "$(basename "$page" .html)" >>"${GITHUB_OUTPUT:-/dev/null}"
}
if [ -n "${PULL_REQUEST_BASE:-}" ] && [ "${INPUT_DIFF:-true}" = true ]; then
  describe_changes || echo "::warning title=scalesling::The levels could not be compared with the base; see the log."
fi

# The other reports are wanted most when the check fails, so its exit code waits until the end.
code=0
"$bin/scalesling" check --format=github ${since:+"$since"} "${arguments[@]}" || code=$?
if [ "${INPUT_SOLVE:-false}" = true ] && [ "$code" -lt 2 ]; then
  status=0
  "$bin/scalesling" solve --format=github ${since:+"$since"} "${arguments[@]}" || status=$?
  [ "$status" -le "$code" ] || code=$status
fi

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

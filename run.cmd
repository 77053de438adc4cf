@echo off
rem Runs a command in the locked environment of the project, as ./run does elsewhere: ./run scalesling check
setlocal
set "PYTHONUTF8=1"
set "PATH=%PATH%;%~dp0.uv\Scripts"
where /q uv && goto run
set "PYTHON=python"
where /q py && set "PYTHON=py"
%PYTHON% -m venv "%~dp0.uv" || exit /b 2
"%~dp0.uv\Scripts\python.exe" -m pip install --quiet --disable-pip-version-check uv 1>&2 || exit /b 2
:run
uv run --quiet --frozen --project "%~dp0." %*

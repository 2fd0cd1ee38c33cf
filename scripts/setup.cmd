@echo off
rem Makes .venv and installs CIES into it, with the extras named: scripts\setup [EXTRA,...]
setlocal
if not defined PYTHON where /q py && set "PYTHON=py"
if not defined PYTHON set "PYTHON=python"
"%PYTHON%" -c "import sys; sys.exit(sys.version_info < (3, 11))" 2>nul || (
    echo CIES needs Python 3.11 or newer. Install it, or name it in PYTHON. 1>&2
    exit /b 1
)
"%PYTHON%" "%~dp0install.py" %*

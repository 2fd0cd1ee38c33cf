@echo off
rem Sets CIES up in .venv and runs the engine's tests but the slow ones. Arguments go to pytest.
rem The site's tests start servers and watch processes in ways that only Linux has.
setlocal
cd /d "%~dp0.."
call scripts\setup.cmd dev || exit /b 1
.venv\Scripts\cies models fetch >nul || exit /b 1
.venv\Scripts\python -X utf8 -m pytest --override-ini testpaths=tests/grading %*

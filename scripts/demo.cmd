@echo off
rem Sets CIES up in .venv and runs the site with its sample courses. Arguments go to `cies demo`.
call "%~dp0setup.cmd" || exit /b 1
"%~dp0..\.venv\Scripts\cies" demo %*

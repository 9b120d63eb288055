@echo off
rem Double-click this on Windows. It only finds Python: scripts\run.py does the rest.
setlocal
pushd "%~dp0"
if not exist scripts\run.py goto packed
set "NEW_ENOUGH=import sys; sys.exit(sys.version_info < (3, 11))"
set "FOUND=py -3"
%FOUND% -c "%NEW_ENOUGH%" >nul 2>nul
if "%errorlevel%"=="0" goto run
set "FOUND=python"
%FOUND% -c "%NEW_ENOUGH%" >nul 2>nul
if "%errorlevel%"=="0" goto run
echo Seneschal needs Python 3.11 or later: install it from https://www.python.org/downloads/ and double-click this again.
goto failed

:packed
echo Extract the whole zip first, and double-click this in the folder that you get.
goto failed

:run
%FOUND% scripts\run.py start
if "%errorlevel%"=="0" exit /b 0

:failed
pause
exit /b 1

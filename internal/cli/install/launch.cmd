@echo off
rem Starts TENON_PROGRAM, a program of the Tenon release that tenon.lock pins, as launch.sh does elsewhere.
rem It needs curl, tar and certutil, which come with Windows 10 and later. "tenon install --from" writes this file.
rem Pulumi reads a provider's port from standard output, so this script writes to standard error only.
setlocal DisableDelayedExpansion
set "tenon_exe=%TENON_RUN_PROVIDERS%\%TENON_PROGRAM%.exe"
if defined TENON_RUN_PROVIDERS if not "%TENON_PROGRAM%"=="tenon" if exist "%tenon_exe%" goto start

set "tenon_lock=%~dp0tenon.lock"
set "tenon_platform=windows-amd64"
if /i "%PROCESSOR_ARCHITECTURE%"=="ARM64" set "tenon_platform=windows-arm64"
set "tenon_version="
set "tenon_source="
set "tenon_checksum="
for /f "usebackq eol=# tokens=1,*" %%a in ("%tenon_lock%") do (
  if "%%a"=="version" for /f %%c in ("%%b") do set "tenon_version=%%c"
  if "%%a"=="from" set "tenon_source=%%b"
  if "%%a"=="%tenon_platform%" for /f %%c in ("%%b") do set "tenon_checksum=%%c"
)
if not defined tenon_version goto bad_lock
if not defined tenon_source goto bad_lock
if not defined tenon_checksum goto bad_lock

set "tenon_cache=%LOCALAPPDATA%\tenon"
if defined TENON_CACHE_DIR set "tenon_cache=%TENON_CACHE_DIR%"
set "tenon_release=%tenon_cache%\releases\%tenon_version%-%tenon_checksum%"
set "tenon_exe=%tenon_release%\%TENON_PROGRAM%.exe"
if exist "%tenon_exe%" goto start

rem Each launcher fetches into a folder of its own. Only one of those that pick a name can make it.
if defined TENON_FROM set "tenon_source=%TENON_FROM%"
set "tenon_project=%~dp0.."
set tenon_tries=0
:pick_folder
set /a tenon_tries+=1
if %tenon_tries% gtr 50 goto no_cache
set "tenon_work=%tenon_cache%\releases\.partial.%RANDOM%%RANDOM%"
mkdir "%tenon_work%" 2>nul || goto pick_folder
call :fetch <nul >&2
rmdir /s /q "%tenon_work%" 2>nul
if not exist "%tenon_exe%" exit /b 2

:start
"%tenon_exe%" %*
exit /b %ERRORLEVEL%

:bad_lock
>&2 echo tenon launcher: "%tenon_lock%" needs lines for version, from and %tenon_platform%. Run "tenon install --from URL" again.
exit /b 2

:no_cache
>&2 echo tenon launcher: cannot write to "%tenon_cache%". Set TENON_CACHE_DIR to a folder that you can write to.
exit /b 2

rem No message quotes the source, which may hold a password.
:fetch
setlocal EnableDelayedExpansion
set "name=tenon-v!tenon_version!-!tenon_platform!.tar.gz"
set "archive=!tenon_work!\archive"
if "!tenon_source:~0,1!"=="." set "tenon_source=!tenon_project!\!tenon_source!"
if /i "!tenon_source:~0,4!"=="http" (
  "%SystemRoot%\System32\curl.exe" --fail --silent --show-error --location --globoff --netrc-optional --connect-timeout 20 --speed-time 60 --retry 2 --output "!archive!" "!tenon_source!/!name!"
) else (
  copy /b "!tenon_source:/=\!\!name!" "!archive!" >nul
)
if errorlevel 1 (
  echo tenon launcher: could not fetch !name!. Check the network. TENON_FROM can name a mirror or a folder.
  exit /b
)
"%SystemRoot%\System32\certutil.exe" -hashfile "!archive!" SHA256 >"!archive!.sum"
"%SystemRoot%\System32\findstr.exe" /i /x /l /c:"!tenon_checksum!" "!archive!.sum" >nul
if errorlevel 1 (
  echo tenon launcher: wrong checksum for !name!, so nothing in it was run. The archive or the lock has changed.
  exit /b
)
mkdir "!tenon_work!\files"
"%SystemRoot%\System32\tar.exe" -xzf "!archive!" -C "!tenon_work!\files"
if errorlevel 1 (
  echo tenon launcher: could not unpack !name!.
  exit /b
)
rem The move is atomic, so a release is either whole or absent.
if not exist "!tenon_release!" move "!tenon_work!\files" "!tenon_release!" >nul 2>nul
if not exist "!tenon_exe!" echo tenon launcher: "!tenon_exe!" is missing. Delete its folder and try again.
exit /b

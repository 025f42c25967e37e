@echo off
title mpbcner
if not exist "%~dp0app\python.exe" goto packed
echo 正在启动，浏览器随后会打开。用完之前请不要关闭这个窗口。
echo Starting. Your browser will open. Keep this window open while you work.
call "%~dp0app\bin\mpbcner.bat" label %*
if errorlevel 1 pause
exit /b

:packed
echo 请先解压：右键点击压缩包，选择“全部解压缩”，再到解压出的文件夹里双击本文件。
echo Unpack the whole archive first, with Extract All.
pause
exit /b 1

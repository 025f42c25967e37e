@echo off
title mpbcner
set "PATH=%~dp0app\bin;%PATH%"
pushd "%~dp0"
echo 输入 mpbcner --help 查看各条命令。
echo Type mpbcner --help for the commands.
cmd /k

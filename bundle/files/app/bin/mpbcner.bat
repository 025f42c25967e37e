@echo off
setlocal
set "HF_HUB_CACHE=%~dp0..\hub"
"%~dp0..\python.exe" -m spacy_mpbcner %*

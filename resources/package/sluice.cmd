@echo off
rem The command line, on the Node that comes with the package.
"%~dp0..\app\node_modules\node\bin\node.exe" "%~dp0..\app\bin\sluice.js" %*

@echo off
rem The waybill command. JAVA_HOME picks the JDK; JAVA_OPTS adds JVM options.
setlocal
set "WAYBILL_JAVA=java"
if defined JAVA_HOME set "WAYBILL_JAVA=%JAVA_HOME%\bin\java"
"%WAYBILL_JAVA%" %JAVA_OPTS% -jar "%~dp0..\server\waybill-cli.jar" %*
exit /b %ERRORLEVEL%

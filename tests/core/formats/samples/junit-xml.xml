<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="outer" time="1,300.5">
    <testsuite name="inner">
      <testcase classname="app.DbTest" name="migrates" time="1,250"/>
      <testcase classname="app.DbTest" name="migrates" time="0.5"><flakyFailure message="once"/></testcase>
      <testcase name="a &lt; b" time="250us"><system-out><![CDATA[</testsuite> it's <b>]]></system-out></testcase>
    </testsuite>
    <testcase classname="net" name="net" time="9"><failure message="Timeout"/></testcase>
    <testcase classname="app.Io" name="reads" time="0.25"><error>no file</error></testcase>
    <testcase classname="app.Io" name="writes" time="0" status="notrun"/>
    <testcase classname="app.Io" name="seeks"/>
    <testsuite name="setup"><error message="no database"/></testsuite>
  </testsuite>
</testsuites>

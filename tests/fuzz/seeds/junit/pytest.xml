<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="pytest" failures="1" timestamp="2026-03-01T02:17:00+00:00">
<properties><property name="commit" value="abc1234"/></properties>
<testcase classname="tests.models.toy.test_a.T" name="test_a[é b]" time="0.5"/>
<testcase classname="tests.models.toy.test_a.T" name="test_b"><failure message="KeyError: &amp;">E  KeyError</failure></testcase>
<testcase classname="tests.models.toy.test_a.T" name="test_b"><error message="teardown"/></testcase>
<testcase classname="" name="tests.test_c" file="tests/test_c.py"><skipped message="needs two devices"/></testcase>
</testsuite></testsuites>
